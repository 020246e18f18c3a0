#include "oracle/expression/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "oracle/errors.h"

namespace modcheck {
namespace {

constexpr size_t kMaxTokens = 4000;

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }
bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Words may be dotted (`T.floormod`, `threadIdx.x`), and a number may have a signed exponent.
size_t word_length(std::string_view text, bool is_number) {
  const bool decimal = is_number && !text.starts_with("0x") && !text.starts_with("0X");
  size_t n = 1;
  for (; n < text.size(); ++n) {
    const char c = text[n];
    const bool exponent_sign =
        decimal && (c == '-' || c == '+') && (text[n - 1] == 'e' || text[n - 1] == 'E');
    if (!is_letter(c) && !is_digit(c) && c != '.' && !exponent_sign) break;
  }
  return n;
}

size_t symbol_length(std::string_view text) {
  constexpr std::array kPairs{"//", "**", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "->"};
  if (std::ranges::any_of(kPairs, [&](const char* pair) { return text.starts_with(pair); })) {
    return 2;
  }
  return std::string_view("+-*/%&|^~!<>()[],=").find(text[0]) == std::string_view::npos ? 0 : 1;
}

}  // namespace

void SourceLine::fail(size_t offset, std::string_view message) const {
  constexpr size_t kContext = 100;
  const size_t start = offset - std::min(offset, kContext);
  std::string shown = text.substr(start, 2 * kContext);
  std::ranges::replace(shown, '\t', ' ');
  throw InputError(fmt::format("{}:{}:{}: {}\n  {}\n  {:>{}}", origin, line, offset + 1, message,
                               shown, '^', offset - start + 1));
}

std::vector<Token> tokenize(const SourceLine& source) {
  const std::string_view text = source.text;
  std::vector<Token> tokens;
  size_t offset = 0;
  while (offset < text.size() && text[offset] != '#') {
    const std::string_view rest = text.substr(offset);
    if (std::isspace(static_cast<unsigned char>(rest[0])) != 0) {
      ++offset;
      continue;
    }
    if (tokens.size() == kMaxTokens) {
      source.fail(offset, fmt::format("an expression may have at most {} tokens", kMaxTokens));
    }
    Token token{.form = Token::Form::Symbol, .offset = offset};
    if (is_digit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]))) {
      token.form = Token::Form::Number;
    } else if (is_letter(rest[0])) {
      token.form = Token::Form::Word;
    }
    token.text = rest.substr(0, token.form == Token::Form::Symbol
                                    ? symbol_length(rest)
                                    : word_length(rest, token.form == Token::Form::Number));
    if (token.text.empty()) {
      source.fail(offset, "unexpected character: use ASCII letters, digits and operators");
    }
    offset += token.text.size();
    tokens.push_back(token);
  }
  tokens.push_back({.offset = offset});
  return tokens;
}

}  // namespace modcheck
