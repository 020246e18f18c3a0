#include "targets/run/python/python_script.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/judge.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/process/child.h"
#include "targets/run/python/python_text.h"

namespace modcheck {

namespace {

constexpr size_t kMostListed = 64;

std::string literal(Type type, Bits bits) {
  return replace_all(replace_all(format_value(type, bits), "inf", "np.inf"), "nan", "np.nan");
}

std::string array_of(Type type, const Call& call, Bits Pair::* operand) {
  const Layout& layout = call.layout;
  const Bits first = call.pairs[0].*operand;
  if (operand == &Pair::b && layout.divisor == DivisorForm::Constant) return literal(type, first);
  if (operand == &Pair::b && layout.divisor == DivisorForm::Scalar)
    return fmt::format("dtype({})", literal(type, first));
  std::vector<std::string> values(layout.offset, "1");
  for (const Pair pair : call.pairs) values.push_back(literal(type, pair.*operand));
  const bool is_uniform = std::ranges::count(call.pairs, first, operand) == std::ssize(call.pairs);
  std::string text = is_uniform
                         ? fmt::format("np.full({}, {}, dtype)", values.size(), values.back())
                         : fmt::format("np.array([{}], dtype)", join(values, ", "));
  if (layout.offset > 0) text += fmt::format("[{}:]", layout.offset);
  if (layout.stride != 1)
    text += fmt::format("{}.repeat({})[::{}]", layout.stride < 0 ? "[::-1]" : "",
                        std::abs(layout.stride), layout.stride);
  return text;
}

bool fails_alike(const std::string& python, const std::string& script, Stop::Reason reason) try {
  // A script that ends before its call shows some other fault.
  const ToolResult run =
      run_tool({python, "-B", "-c",
                replace_all(script, "\ngot = ", "\nprint('modcheck calls', flush=True)\ngot = ")});
  const bool asserted = run.output.contains("\nAssertionError");
  const bool raised = run.output.contains("Traceback (most recent call last)");
  if (run.succeeded || !run.output.contains("modcheck calls")) return false;
  return reason == Stop::Reason::Skipped ? asserted : raised == (reason == Stop::Reason::Raised);
} catch (const Unavailable&) {
  return false;
}

}  // namespace

std::string python_script(const ScriptRequest& request) {
  const auto& [program, device, contract, call, pair, reason] = request;
  if (reason == Stop::Reason::Hang || interrupted) return {};
  const Type type = contract.type;
  const bool is_pair_by_pair = device.has(kPairByPair);
  const auto others = std::ssize(call.pairs) - std::ranges::count(call.pairs, pair);
  if (others > 0 && call.pairs.size() > kMostListed) return {};

  const std::optional<Bits> expected = Judge(contract).expected(pair);
  const size_t index = std::ranges::find(call.pairs, pair) - call.pairs.begin();
  std::string script = fmt::format(
      R"(
import numpy as np{}
dtype = np.dtype("{}").type
a = {}
b = {}
got = {}
)",
      type == Type::BF16 ? ", ml_dtypes" : "", numpy_name(type), array_of(type, call, &Pair::a),
      array_of(type, call, &Pair::b),
      is_pair_by_pair ? "np.array([function(x, y) for x, y in zip(a.tolist(), b.tolist())], dtype)"
                      : "np.asarray(function(a, b))");
  if (expected) {
    script += fmt::format("assert {{repr(x) for x in got{}.tolist()}} == {{\"{}\"}}, got\n",
                          others == 0 ? "" : fmt::format("[{}:{}]", index, index + 1),
                          format_value(type, *expected));
  }

  for (const std::string& definition : {program.flags.at(1), read_file(program.artefact)}) {
    if (!definition.empty() && fails_alike(program.flags[0], definition + script, reason))
      return std::string(trim(definition + script)) + "\n";
  }
  return {};
}

}  // namespace modcheck
