#include "targets/front/mlir/generic_form.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <regex>
#include <set>
#include <utility>

#include "oracle/text.h"

namespace modcheck {
namespace {

/// Fusion leaves the operations that it has copied, and only pure ones are then removed.
constexpr auto kPureBarrier = R"("llvm.freeze")";
constexpr auto kPureMark = "{modcheck.barrier}";
constexpr auto kFoldingBarrier = R"("modcheck.barrier")";

/// Defines one rounding division in generic form. It is undefined exactly where `divsi` is.
std::string rounding_division(const MlirOperation& op, int number) {
  const std::string& type = op.to;
  const std::vector<std::string> operands = items_of(op.operands);
  const size_t element = type.rfind('x', type.rfind('i', type.size() - 2));
  const bool is_vector = type.starts_with("vector");
  const std::string truth = is_vector ? type.substr(0, element) + "xi1>" : "i1";
  const bool floors = op.name.contains("floor");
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
                        fmt::arg("result", op.result), fmt::arg("a", operands.at(0)),
                        fmt::arg("b", operands.at(1)), fmt::arg("type", type),
                        fmt::arg("truth", truth), fmt::arg("zero", is_vector ? "dense<0>" : "0"),
                        fmt::arg("one", is_vector ? "dense<1>" : "1"),
                        fmt::arg("side", floors ? "slt" : "sge"),
                        fmt::arg("step", floors ? "subi" : "addi"));
    text += " " + op.place + "\n";
  }
  return text;
}

/// How many of the first operands to hide. Lowering must know the indices of a vector's rows, and
/// where an affine map's operands come from.
size_t operands_to_hide(const MlirOperation& op) {
  if (op.name.starts_with("affine.")) return 0;
  if (op.name.starts_with("vector.")) return op.name.starts_with("vector.insert") ? 2 : 1;
  return std::ranges::count(op.operands, '%');
}

/// The result keeps its name, and gets one more use, so that it is never dead.
std::string behind_barriers(const MlirOperation& op, int number, bool may_be_dropped) {
  std::vector<std::string> operands = items_of(op.operands);
  const std::vector<std::string> types = items_of(op.from);
  std::string text;
  const auto pass = [&](const std::string& result, const std::string& value,
                        const std::string& type) {
    const bool is_pure = may_be_dropped && type != "index" && !type.contains('<');
    text += fmt::format("{0} = {1}({2}) {5} : ({3}) -> {3} {4}\n", result,
                        is_pure ? kPureBarrier : kFoldingBarrier, value, type, op.place,
                        is_pure ? kPureMark : "");
  };
  const auto is_in_memory = [](const std::string& type) {
    return type.starts_with("memref") || type.starts_with("tensor") || type.starts_with('!');
  };
  if (std::ranges::any_of(types, is_in_memory)) return "";
  for (size_t i = 0; i < operands_to_hide(op); ++i) {
    const std::string hidden = fmt::format("%hidden{}_{}", number, i);
    pass(hidden, std::exchange(operands.at(i), hidden), types[i]);
  }
  text += op.with_operands(join(operands, ", "));
  if (!op.result.contains(':')) pass(fmt::format("%used{}", number), op.result, op.to);
  return text;
}

/// The steps of the loop that starts on this line, if one does.
std::vector<std::string> steps_of(const std::string& line) {
  static const std::regex kLoop(
      R"re("scf\.(for|forall|parallel)"\(([^)]*)\)(.*operandSegmentSizes = array<i32: (\d+), (\d+), (\d+))?)re");
  std::smatch loop;
  if (!line.contains("\"scf.") || !std::regex_search(line, loop, kLoop)) return {};
  const std::vector<std::string> operands = items_of(loop.str(2));
  if (loop[1] == "for") return {operands.at(2)};
  const auto first = operands.begin() + std::stoi(loop[4]) + std::stoi(loop[5]);
  return {first, first + std::stoi(loop[6])};
}

/// `rewrite` gives the new text of an operation, or nothing to keep it.
template <class Rewrite>
std::string rewrite_operations(const std::string& text, Rewrite rewrite) {
  std::string rewritten;
  int number = 0;
  for (const std::string& line : split_lines(text)) {
    const std::optional<MlirOperation> op = parse_operation(line);
    const std::string replacement = op ? rewrite(*op, number++) : "";
    rewritten += replacement.empty() ? line + "\n" : replacement;
  }
  return rewritten;
}

}  // namespace

std::optional<MlirOperation> parse_operation(const std::string& line) {
  // Strings may hold any punctuation.
  std::string plain = line;
  bool is_quoted = false;
  for (size_t i = 0; i < plain.size(); ++i) {
    is_quoted ^= line[i] == '"';
    if (is_quoted && line[i] != '"') plain[i] = '_';
  }
  const size_t equals = plain.find(" = \"");
  const size_t open = plain.find("\"(", equals);
  const size_t close = plain.find(')', open);
  const size_t colon = plain.rfind(" : (");
  const size_t arrow = plain.find(") -> ", colon);
  const size_t place = plain.find(" loc(", arrow);
  if (!trim(line).starts_with('%') || place == std::string::npos || close > colon)
    return std::nullopt;
  const auto part = [&](size_t begin, size_t end) { return line.substr(begin, end - begin); };
  return {{std::string(trim(part(0, equals))), part(equals + 4, open), part(open + 2, close),
           part(close + 1, colon), part(colon + 4, arrow), part(arrow + 5, place),
           line.substr(place + 1)}};
}

std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items(list.empty() ? 0 : 1);
  int depth = 0;
  for (size_t i = 0; i < list.size(); ++i) {
    const bool is_arrow = i > 0 && list.compare(i - 1, 2, "->") == 0;
    depth += int{std::string_view("(<[{").contains(list[i])} -
             int{std::string_view(")>]}").contains(list[i]) && !is_arrow};
    if (depth < 0) break;
    if (depth == 0 && list.compare(i, 2, ", ") == 0) {
      items.emplace_back();
      ++i;
    } else {
      items.back() += list[i];
    }
  }
  return items;
}

std::string define_rounding_divisions(const std::string& text) {
  static const std::regex kRounds(R"((arith|index)\.(floor|ceil)divsi?)");
  return rewrite_operations(text, [](const MlirOperation& op, int number) {
    return std::regex_match(op.name, kRounds) ? rounding_division(op, number) : "";
  });
}

std::string drop_call_sites(const std::string& text) {
  static const std::regex kInnermost(R"re(callsite\(("[^"]*":\d+:\d+) at "[^"]*":\d+:\d+\))re");
  std::vector<std::string> lines = split_lines(text);
  for (std::string& line : lines) {
    while (line.contains("callsite(") && std::regex_search(line, kInnermost))
      line = std::regex_replace(line, kInnermost, "$1");
  }
  return join(lines, "\n");
}

std::string assume_positive_steps(const std::string& text) {
  // The loop's first block takes the counter, whose type is the step's.
  static const std::regex kBlock(R"re(\s*\^bb\d+\(%\w+: (\w+) (loc\("[^"]*":\d+:\d+\))?)re");
  const std::vector<std::string> lines = split_lines(text);
  std::string rewritten;
  int number = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    for (const std::string& step : steps_of(lines[i])) {
      std::smatch block;
      std::regex_search(lines.at(i + 1), block, kBlock);
      const bool is_unsigned = lines[i].contains("unsignedCmp");
      rewritten += fmt::format(
          "%zero{0} = arith.constant 0 : {1} {2}\n"
          "%positive{0} = arith.cmpi {3}, {4}, %zero{0} : {1} {2}\n"
          "llvm.call_intrinsic \"llvm.assume\"(%positive{0}) : (i1) -> () {2}\n",
          number++, block.str(1), block.str(2), is_unsigned ? "ugt" : "sgt", step);
    }
    rewritten += lines[i] + "\n";
  }
  return rewritten;
}

std::string add_fold_barriers(const std::string& text) {
  static const std::regex kComputes(
      R"((arith|index|math)\..+|affine\.(apply|min|max)|vector\.(extract|insert)(element)?|)"
      R"(llvm\.([su](div|rem)|add|sub|mul|shl|[al]shr|and|or|xor|trunc|[sz]ext|icmp|select|f[a-z]+))");
  return rewrite_operations(
      text, [is_fused = text.contains("\"linalg.generic\"")](const MlirOperation& op, int number) {
        return !op.operands.empty() && std::regex_match(op.name, kComputes)
                   ? behind_barriers(op, number, is_fused)
                   : "";
      });
}

std::string freeze_constants(const std::string& text) {
  std::string rewritten;
  bool is_in_function = false;
  std::set<std::string> frozen;
  for (const std::string& line : split_lines(text)) {
    if (trim(line).starts_with(R"("llvm.func")") ||
        trim(line).starts_with(R"("llvm.mlir.global")")) {
      is_in_function = trim(line).starts_with(R"("llvm.func")");
      frozen.clear();
    }
    const auto plain = [](const std::string& name) { return "%constant" + name.substr(1); };
    std::optional<MlirOperation> op = is_in_function ? parse_operation(line) : std::nullopt;
    if (op && (op->name == "llvm.mlir.constant" || op->name == "llvm.mlir.zero") &&
        !op->to.starts_with("!llvm.ptr")) {
      const std::string name = *frozen.insert(op->result).first;
      op->result = plain(name);
      rewritten +=
          op->with_operands("") + fmt::format("{0} = \"llvm.freeze\"({1}) : ({2}) -> {2} {3}\n",
                                              name, op->result, op->to, op->place);
    } else if (op && op->name == "llvm.alloca" && frozen.contains(op->operands)) {
      rewritten += op->with_operands(plain(op->operands));
    } else {
      rewritten += line + "\n";
    }
  }
  return rewritten;
}

std::string remove_fold_barriers(const std::string& text) {
  static const std::regex kPure(R"(llvm\.freeze (%\S+) \{modcheck\.barrier\} : (\w+))");
  return replace_all(
      std::regex_replace(text, kPure, "builtin.unrealized_conversion_cast $1 : $2 to $2"),
      kFoldingBarrier, R"("builtin.unrealized_conversion_cast")");
}

}  // namespace modcheck
