#include "targets/mlir/generic_form.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <regex>

#include "oracle/text.h"

namespace modcheck {
namespace {

constexpr auto kBarrier = R"("modcheck.barrier")";

/// Defines one rounding division in generic form. It is undefined exactly where `divsi` is.
std::string rounding_division(const std::smatch& op, int number) {
  const std::string type = op.str(6);
  const size_t element = type.rfind('x', type.rfind('i', type.size() - 2));
  const bool is_vector = type.starts_with("vector");
  const std::string truth = is_vector ? type.substr(0, element) + "xi1>" : "i1";
  const bool floors = op.str(3) == "floor";
  constexpr auto kSteps = std::to_array<std::string_view>({
      "{v}zero = arith.constant {zero} : {type}",
      "{v}one = arith.constant {one} : {type}",
      "{v}q = arith.divsi {a}, {b} : {type}",
      "{v}r = arith.remsi {a}, {b} : {type}",
      "{v}inexact = arith.cmpi ne, {v}r, {v}zero : {type}",
      "{v}signs = arith.xori {a}, {b} : {type}",
      "{v}side = arith.cmpi {side}, {v}signs, {v}zero : {type}",
      "{v}moves = arith.andi {v}inexact, {v}side : {truth}",
      "{v}moved = arith.{step} {v}q, {v}one : {type}",
      "{result} = arith.select {v}moves, {v}moved, {v}q : {truth}, {type}",
  });
  std::string text;
  for (const std::string_view step : kSteps) {
    text += fmt::format(fmt::runtime(step), fmt::arg("v", fmt::format("%modcheck{}_", number)),
                        fmt::arg("result", op.str(1)), fmt::arg("a", op.str(4)),
                        fmt::arg("b", op.str(5)), fmt::arg("type", type), fmt::arg("truth", truth),
                        fmt::arg("zero", is_vector ? "dense<0>" : "0"),
                        fmt::arg("one", is_vector ? "dense<1>" : "1"),
                        fmt::arg("side", floors ? "slt" : "sge"),
                        fmt::arg("step", floors ? "subi" : "addi"));
    text += " " + op.str(7) + "\n";
  }
  return text;
}

/// The result keeps its name, and gets one more use, so that it is never dead.
std::string behind_barriers(const std::smatch& op, int number) {
  const auto count = std::ranges::count(op.str(4), '%');
  std::vector<std::string> operands;
  operands.reserve(count);
  for (int i = 0; i < count; ++i) operands.push_back(fmt::format("%hidden{}#{}", number, i));
  const std::string hide = fmt::format("%hidden{0}:{1} = {2}({3}) : {4} -> {4} {5}\n", number,
                                       count, kBarrier, op.str(4), op.str(6), op.str(8));
  const std::string use = fmt::format("%used{0} = {1}({2}) : ({3}) -> {3} {4}\n", number, kBarrier,
                                      op.str(1), op.str(7), op.str(8));
  return hide + std::string(op[0].first, op[4].first) + join(operands, ", ") +
         std::string(op[4].second, op[0].second) + "\n" + (op[2].matched ? "" : use);
}

template <class Rewrite>
std::string rewrite_lines(const std::string& text, const std::regex& pattern, Rewrite rewrite) {
  constexpr size_t kLongestOp = 8000;
  std::string rewritten;
  int count = 0;
  for (const std::string& line : split_lines(text)) {
    std::smatch op;
    const bool matches = line.size() < kLongestOp && std::regex_match(line, op, pattern);
    rewritten += matches ? rewrite(op, count++) : line + "\n";
  }
  return rewritten;
}

}  // namespace

std::string define_rounding_divisions(const std::string& text) {
  static const std::regex kOp(
      R"re(\s*(%\S+) = "(arith|index)\.(floor|ceil)divsi?"\((%\S+), (%\S+)\).* -> (\S+) (loc\(.*))re");
  return rewrite_lines(text, kOp, rounding_division);
}

std::string assume_positive_steps(const std::string& text) {
  // The loop's first block takes the counter, whose type is the step's.
  static const std::regex kLoop(R"re(.*"scf\.for"\(%\S+, %\S+, (%[^,)]+).*)re");
  static const std::regex kBlock(R"re(\s*\^bb\d+\(%\w+: (\w+) (loc\("[^"]*":\d+:\d+\))?.*)re");
  const std::vector<std::string> lines = split_lines(text);
  std::string rewritten;
  for (size_t i = 0; i < lines.size(); ++i) {
    std::smatch loop;
    std::smatch block;
    if (lines[i].find("\"scf.for\"") != std::string::npos &&
        std::regex_match(lines[i], loop, kLoop) &&
        std::regex_match(lines.at(i + 1), block, kBlock)) {
      const bool is_unsigned = lines[i].find("unsignedCmp") != std::string::npos;
      rewritten += fmt::format(
          "%zero{0} = arith.constant 0 : {1} {2}\n"
          "%positive{0} = arith.cmpi {3}, {4}, %zero{0} : {1} {2}\n"
          "llvm.intr.assume %positive{0} : i1 {2}\n",
          i, block.str(1), block.str(2), is_unsigned ? "ugt" : "sgt", loop.str(1));
    }
    rewritten += lines[i] + "\n";
  }
  return rewritten;
}

std::string add_fold_barriers(const std::string& text) {
  static const std::regex kOp(
      R"re(\s*(%\w+)(:\d+)? = ("(?:arith|index|math)\.\w+")\((%[^)]+)\)(.*?) : (\([^)]+\)) -> (.+?) (loc\(.*))re");
  return rewrite_lines(text, kOp, behind_barriers);
}

std::string remove_fold_barriers(const std::string& text) {
  return replace_all(text, kBarrier, R"("builtin.unrealized_conversion_cast")");
}

}  // namespace modcheck
