#include "oracle/expression/vocabulary.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "oracle/text.h"

namespace modcheck {
namespace {

constexpr size_t kTwoOrMore = 0;

const std::map<std::string, size_t, std::less<>>& operand_counts() {
  static const auto kCounts = [] {
    std::map<std::string, size_t, std::less<>> counts{
        {"min", kTwoOrMore}, {"max", kTwoOrMore}, {"gcd", kTwoOrMore}};
    for (const char* name : {"negate", "~", "not", "abs", "identity", "int32", "int64", "isnan",
                             "isinf", "isfinite"}) {
      counts[name] = 1;
    }
    for (const char* name : {"or",
                             "and",
                             "==",
                             "!=",
                             "<",
                             "<=",
                             ">",
                             ">=",
                             "|",
                             "^",
                             "&",
                             "<<",
                             ">>",
                             "+",
                             "-",
                             "*",
                             "/",
                             "**",
                             "affine floordiv",
                             "affine ceildiv",
                             "affine floormod",
                             "&&",
                             "||",
                             "inductor mod",
                             "tvm floormod",
                             "biased ceildiv"}) {
      counts[name] = 2;
    }
    for (const char* name : Names<Operation>::kNames) counts[name] = 2;
    for (const char* name : {"select", "if_then_else", "modularindexing"}) counts[name] = 3;
    return counts;
  }();
  return kCounts;
}

std::string canonical(const std::string& spelling) {
  // Only their capitals tell these of Inductor from the plain operations.
  if (spelling == "Mod") return "inductor mod";
  if (spelling == "CeilDiv") return "biased ceildiv";
  if (spelling == "And" || spelling == "T.And" || spelling == "tir.And") return "&&";
  if (spelling == "Or" || spelling == "T.Or" || spelling == "tir.Or") return "||";
  // TVM's Div and Mod are C's, and it expands ceildiv as Inductor does.
  static const std::map<std::string, std::string, std::less<>> kSynonyms{
      {"t.div", "truncdiv"},
      {"t.mod", "truncmod"},
      {"tir.div", "truncdiv"},
      {"tir.mod", "truncmod"},
      {"t.floormod", "tvm floormod"},
      {"tir.floormod", "tvm floormod"},
      {"t.ceildiv", "biased ceildiv"},
      {"tir.ceildiv", "biased ceildiv"},
      {"mod", "floormod"},
      {"pythonmod", "floormod"},
      {"cleandiv", "floordiv"},
      {"indexdiv", "floordiv"},
      {"indexmod", "tvm floormod"},
      {"fmod", "truncmod"},
      {"where", "select"},
      {"shift_left", "<<"},
      {"shift_right", ">>"},
      {"bitwise_and", "&"},
      {"bitwise_or", "|"},
      {"bitwise_xor", "^"},
      {"bitwise_not", "~"},
      {"eq", "=="},
      {"ne", "!="},
      {"likely", "identity"},
      {"fabs", "abs"},
      {"pow", "**"},
      {"powbynatural", "**"},
      {"add", "+"},
      {"sub", "-"},
      {"mul", "*"}};
  std::string name = lower_case(spelling);
  for (const std::string_view prefix : {"", "t.", "tir.", "math."}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
    if (const auto found = kSynonyms.find(name); found != kSynonyms.end()) return found->second;
  }
  return name;
}

}  // namespace

std::string function_name(const SourceLine& source, const Expression& call) {
  std::string name = canonical(call.name);
  const auto found = operand_counts().find(name);
  if (found == operand_counts().end()) {
    source.fail(call.anchor, fmt::format("unknown function '{}': use {}, min, max, abs or select",
                                         call.name, fmt::join(Names<Operation>::kNames, ", ")));
  }
  const size_t count = call.operands.size();
  if (found->second == kTwoOrMore ? count < 2 : count != found->second) {
    source.fail(call.anchor, fmt::format("{} takes {} operands, not {}", call.name,
                                         found->second == kTwoOrMore ? 2 : found->second, count));
  }
  return name;
}

std::optional<Operation> operation_named(std::string_view function) {
  for (const Operation op : all_of<Operation>()) {
    if (function == name(op)) return op;
  }
  return std::nullopt;
}

std::optional<BigInt> named_integer(std::string_view name) {
  static const auto kValues = [] {
    std::map<std::string, BigInt, std::less<>> values{
        {"True", 1}, {"true", 1}, {"False", 0}, {"false", 0}};
    for (const auto& [suffix, bits] :
         {std::pair{"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}, {"", 32}}) {
      values[fmt::format("INT{}_MIN", suffix)] = -two_to(bits - 1);
      values[fmt::format("INT{}_MAX", suffix)] = two_to(bits - 1) - 1;
      values[fmt::format("UINT{}_MAX", suffix)] = two_to(bits) - 1;
    }
    return values;
  }();
  const auto found = kValues.find(name);
  return found == kValues.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> named_real(std::string_view name) {
  if (name == "inf" || name == "math.inf") return INFINITY;
  if (name == "nan" || name == "math.nan") return NAN;
  return std::nullopt;
}

}  // namespace modcheck
