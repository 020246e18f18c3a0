#include "oracle/formula/trace.h"

#include <fmt/format.h>

#include "oracle/formula/evaluator.h"
#include "oracle/formula/lane.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

constexpr std::array kOpNames{
    "input",     "constant", "loose",    "add",      "sub",    "mul",       "udiv",  "urem",
    "sdiv",      "srem",     "floordiv", "floormod", "and",    "or",        "xor",   "shl",
    "lshr",      "ashr",     "popcount", "clz",      "ctz",    "eq",        "ult",   "slt",
    "select",    "zext",     "sext",     "trunc",    "fadd",   "fmul",      "fdiv",  "fmod",
    "remainder", "fma",      "floor",    "ceil",     "ftrunc", "roundeven", "round", "feq",
    "flt",       "fconvert", "sitofp",   "uitofp",   "fptosi", "fptoui"};
static_assert(kOpNames.size() == static_cast<size_t>(Op::ToUnsigned) + 1);

/// A node that only hands on one operand's value: that operand.
std::optional<Ref> passes_on(const Node& node, std::span<const BigInt> values) {
  if (node.op == Op::Select) return node.args[values[node.args[0]] != 0 ? 1 : 2];
  const bool unbounds =
      node.width == kUnbounded && (node.op == Op::SignExtend || node.op == Op::ZeroExtend);
  return node.op == Op::Loose || unbounds ? std::optional(node.args[0]) : std::nullopt;
}

}  // namespace

std::vector<TraceStep> trace(const Formula& formula, Type type, Pair pair) {
  const std::vector<BigInt> values = evaluate_nodes(formula, std::array<BigInt, 2>{pair.a, pair.b});
  std::vector<bool> used(values.size());
  used[formula.outputs[0]] = true;
  for (size_t i = values.size(); i-- > 0;) {
    const Node& node = formula.nodes[i];
    const std::optional<Ref> source = passes_on(node, values);
    for (int k = 0; used[i] && k < arity(node.op); ++k) used[source.value_or(node.args[k])] = true;
  }

  std::vector<TraceStep> steps;
  std::vector<std::string> names(values.size());
  // Bits are read as a float where a float operation, or a float operand, made them.
  std::vector<std::optional<Type>> floats(values.size());
  const auto text = [&](Ref ref, std::optional<Type> as_float) {
    const int bits = formula.nodes[ref].width;
    if (as_float && bits == width(*as_float)) return format_value(*as_float, values[ref].get_ui());
    return (bits == 1 || !(is_signed(type) || is_float(type)) ? values[ref]
                                                              : as_signed(values[ref], bits))
        .get_str();
  };
  for (Ref i = 0; i < values.size(); ++i) {
    const Node& node = formula.nodes[i];
    if (!used[i] || node.op == Op::Constant) continue;
    if (node.op == Op::Input) {
      names[i] = node.index == 0 ? "a" : node.index == 1 ? "b" : "unset";
      if (is_float(type)) floats[i] = type;
    } else if (const std::optional<Ref> source = passes_on(node, values)) {
      names[i] = names[*source];
      floats[i] = floats[*source];
    } else {
      const bool reads_floats =
          is_float_op(node.op) && node.op != Op::FromSigned && node.op != Op::FromUnsigned;
      std::vector<std::string> operands;
      for (const Ref operand : std::span(node.args).first(arity(node.op))) {
        operands.push_back(
            names[operand].empty()
                ? text(operand, reads_floats ? std::optional(node.from) : std::nullopt)
                : names[operand]);
      }
      if (is_float(node.to)) floats[i] = node.to;
      if (node.op >= Op::And && node.op <= Op::Xor) floats[i] = floats[node.args[0]];
      names[i] = fmt::format("t{}", steps.size() + 1);
      steps.push_back({fmt::format("{} = {} {}", names[i], kOpNames[static_cast<size_t>(node.op)],
                                   fmt::join(operands, ", ")),
                       text(i, floats[i])});
    }
  }
  return steps;
}

}  // namespace modcheck
