#include "targets/front/ptx/ptx_operands.h"

#include <algorithm>
#include <span>

namespace modcheck {

namespace {

using TokenRun = std::span<const PtxToken>;

bool is_one_of(const PtxToken& token, std::string_view marks) {
  return token.kind == PtxToken::Kind::Punctuation && marks.contains(token.text[0]);
}

bool is_ptx_value(const PtxToken& token) {
  return token.kind == PtxToken::Kind::Name || token.kind == PtxToken::Kind::Number;
}

std::vector<PtxToken> tokens_of_operand(PtxTokens& tokens) {
  constexpr std::string_view kOpeners = "([{";
  constexpr std::string_view kClosers = ")]}";
  std::vector<PtxToken> run;
  std::string awaited;
  while (!awaited.empty() || !is_one_of(tokens.peek(), ",;)]}")) {
    const PtxToken& next = tokens.peek();
    const bool lacks_separator =
        !run.empty() && is_ptx_value(next) &&
        (run.back().kind != PtxToken::Kind::Punctuation || is_one_of(run.back(), "]}"));
    if (lacks_separator || is_one_of(next, "@")) tokens.fail_expecting("`,` or `;`");
    if (is_one_of(next, kOpeners)) {
      awaited += kClosers[kOpeners.find(next.text[0])];
    } else if (is_one_of(next, ";)]}")) {
      if (next.text[0] != awaited.back())
        tokens.fail_expecting(std::string{'`', awaited.back(), '`'});
      awaited.pop_back();
    }
    run.push_back(tokens.take());
  }
  if (run.empty()) tokens.fail_expecting("an operand");
  return run;
}

/// Takes the first token off, if it is `mark`.
bool skip_mark(TokenRun& run, std::string_view mark) {
  if (run.empty() || run[0].text != mark) return false;
  run = run.subspan(1);
  return true;
}

/// A number, or a name with any offset.
PtxOperand plain_operand(TokenRun run) {
  const bool has_minus = skip_mark(run, "-");
  if (run.size() == 1 && run[0].kind == PtxToken::Kind::Number)
    return {PtxOperand::Kind::Number, std::string(run[0].text), has_minus};
  const bool has_not = skip_mark(run, "!");
  if (has_minus || run.empty() || run[0].kind != PtxToken::Kind::Name) return {};
  PtxOperand operand{PtxOperand::Kind::Name, std::string(run[0].text), has_not};
  for (run = run.subspan(1); !run.empty() && run[0].kind == PtxToken::Kind::Directive;
       run = run.subspan(1))
    operand.text += run[0].text;
  // An array's first element is where the array is.
  if (run.size() == 3 && run[0].text == "[" && run[1].text == "0") return operand;
  while (!run.empty()) {
    const bool adds = skip_mark(run, "+");
    const bool subtracts = skip_mark(run, "-");
    const std::optional<uint64_t> step = run.empty() ? std::nullopt : ptx_integer(run[0].text);
    if (!(adds || subtracts) || !step) return {};
    operand.offset = static_cast<int64_t>(operand.offset + (subtracts ? -*step : *step));
    run = run.subspan(1);
  }
  return operand;
}

PtxOperand compound_operand(PtxOperand::Kind kind, TokenRun run, std::string_view separator) {
  PtxOperand whole{kind};
  while (!run.empty()) {
    const size_t length = std::ranges::find(run, separator, &PtxToken::text) - run.begin();
    whole.parts.push_back(plain_operand(run.first(length)));
    run = run.subspan(std::min(length + 1, run.size()));
  }
  return whole;
}

}  // namespace

PtxOperand parse_ptx_operand(PtxTokens& tokens) {
  using Kind = PtxOperand::Kind;
  const std::vector<PtxToken> all = tokens_of_operand(tokens);
  const TokenRun run = all;
  const auto is_between = [&](std::string_view first, std::string_view last) {
    return run.front().text == first && run.back().text == last;
  };
  const auto inside = [&] { return run.subspan(1, run.size() - 2); };
  if (is_between("{", "}")) return compound_operand(Kind::Vector, inside(), ",");
  if (is_between("(", ")")) return compound_operand(Kind::List, inside(), ",");
  if (is_between("[", "]")) {
    PtxOperand address = plain_operand(inside());
    address.kind = address.kind == Kind::Name && !address.is_negated ? Kind::Address : Kind::Other;
    return address;
  }
  if (std::ranges::count(run, "|", &PtxToken::text) == 1)
    return compound_operand(Kind::Pair, run, "|");
  return plain_operand(run);
}

}  // namespace modcheck
