#include "targets/front/ptx/ptx_declarations.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <array>
#include <bit>

#include "targets/front/ptx/ptx_operands.h"

namespace modcheck {

namespace {

/// What comes before the names.
PtxVariable parse_ptx_attributes(PtxTokens& tokens) {
  constexpr uint64_t kLargestAlignment = 1 << 20;
  if (!at_ptx_declaration(tokens)) tokens.fail_expecting("`.param` or `.reg`");
  PtxVariable variable{.space = tokens.expect(PtxToken::Kind::Directive, "a state space")};
  while (tokens.at(PtxToken::Kind::Directive)) {
    const std::string word = tokens.expect(PtxToken::Kind::Directive, "a type");
    if (word == "align") {
      const uint64_t alignment = tokens.expect_integer("an alignment");
      if (!std::has_single_bit(alignment) || alignment > kLargestAlignment)
        tokens.fail("an alignment must be a power of two, up to 2^20");
      // After `.ptr` it is that of what is pointed at.
      if (!variable.is_pointer) variable.alignment = alignment;
    } else if (word == "ptr") {
      variable.is_pointer = true;
      tokens.accept(".global");
    } else if (word == "attribute") {
      while (!tokens.accept(")")) tokens.take();
      variable.is_understood = false;
    } else {
      if (!variable.type.empty()) variable.is_understood = false;
      variable.type = word;
    }
  }
  if (variable.type.empty()) tokens.fail_expecting("a type such as `.b32`");
  return variable;
}

void parse_ptx_initial_values(PtxTokens& tokens, PtxVariable& variable) {
  size_t depth = 0;
  bool has_rows = false;
  do {
    while (tokens.accept("{")) has_rows = ++depth > 1 || has_rows;
    variable.initial_values.push_back(parse_ptx_operand(tokens));
    while (depth > 0 && tokens.accept("}")) --depth;
  } while (depth > 0 && tokens.accept(","));
  if (depth > 0) tokens.fail_expecting("`}`");
  const size_t count = variable.initial_values.size();
  // A short row would move the values after it.
  if (has_rows && variable.length != count) variable.is_understood = false;
  if (variable.length == 0) variable.length = count;
  if (count > variable.length.value_or(1)) tokens.fail("there are too many initial values");
}

PtxVariable parse_ptx_name(PtxTokens& tokens, PtxVariable variable) {
  variable.name = tokens.expect(PtxToken::Kind::Name, "a name");
  if (tokens.accept("<")) {
    variable.register_count = tokens.expect_integer("a count");
    tokens.expect(">");
  }
  while (tokens.accept("[")) {
    const uint64_t length = tokens.at("]") ? 0 : tokens.expect_integer("a length");
    variable.length = llvm::SaturatingMultiply(variable.length.value_or(1), length);
    tokens.expect("]");
  }
  if (tokens.accept("=")) parse_ptx_initial_values(tokens, variable);
  return variable;
}

}  // namespace

bool at_ptx_declaration(const PtxTokens& tokens) {
  constexpr std::array kSpaces{".reg", ".param", ".local", ".shared", ".const", ".global", ".tex"};
  return std::ranges::contains(kSpaces, tokens.peek().text);
}

std::vector<PtxVariable> parse_ptx_declaration(PtxTokens& tokens) {
  const PtxVariable common = parse_ptx_attributes(tokens);
  std::vector<PtxVariable> variables;
  do {
    variables.push_back(parse_ptx_name(tokens, common));
  } while (tokens.accept(","));
  tokens.expect(";");
  return variables;
}

std::vector<PtxVariable> parse_ptx_parameters(PtxTokens& tokens) {
  std::vector<PtxVariable> parameters;
  if (!tokens.accept("(") || tokens.accept(")")) return parameters;
  do {
    parameters.push_back(parse_ptx_name(tokens, parse_ptx_attributes(tokens)));
  } while (tokens.accept(","));
  tokens.expect(")");
  return parameters;
}

}  // namespace modcheck
