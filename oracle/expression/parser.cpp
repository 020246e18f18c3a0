#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "oracle/expression/tokens.h"

namespace modcheck {
namespace {

constexpr int kMaxNesting = 200;

enum Level : uint8_t {
  kOr,
  kAnd,
  kNot,
  kCompare,
  kBitOr,
  kXor,
  kBitAnd,
  kShift,
  kSum,
  kTerm,
  kUnary
};

struct Infix {
  std::string_view token;
  Level level;
  std::string_view name;
};

constexpr auto kInfixes = std::to_array<Infix>({
    {"or", kOr, "or"},
    {"||", kOr, "||"},
    {"and", kAnd, "and"},
    {"&&", kAnd, "&&"},
    {"==", kCompare, "=="},
    {"!=", kCompare, "!="},
    {"<", kCompare, "<"},
    {"<=", kCompare, "<="},
    {">", kCompare, ">"},
    {">=", kCompare, ">="},
    {"|", kBitOr, "|"},
    {"^", kXor, "^"},
    {"&", kBitAnd, "&"},
    {"<<", kShift, "<<"},
    {">>", kShift, ">>"},
    {"+", kSum, "+"},
    {"-", kSum, "-"},
    {"*", kTerm, "*"},
    {"/", kTerm, "/"},
    {"//", kTerm, "floordiv"},
    {"%", kTerm, "floormod"},
    {"floordiv", kTerm, "affine floordiv"},
    {"ceildiv", kTerm, "affine ceildiv"},
    {"mod", kTerm, "affine floormod"},
});

template <class... Operands>
Expression call(std::string_view name, size_t anchor, Operands... operands) {
  Expression result{.form = Expression::Form::Call,
                    .name = std::string(name),
                    .begin = std::min({anchor, operands.begin...}),
                    .end = std::max({anchor, operands.end...}),
                    .anchor = anchor};
  (result.operands.push_back(std::move(operands)), ...);
  return result;
}

class Parser {
 public:
  explicit Parser(const SourceLine& source) : source_(source), tokens_(tokenize(source)) {}

  Expression whole_expression() {
    Expression result = conditional();
    expect_end();
    return result;
  }

  RuleSyntax whole_rule() {
    RuleSyntax rule{.left = binary(kBitOr)};
    if (!accept("==")) {
      fail("expected '==': a rule is LEFT == RIGHT, with any other comparison in parentheses");
    }
    rule.right = binary(kBitOr);
    if (accept("if")) rule.condition = conditional();
    expect_end();
    return rule;
  }

 private:
  const Token& peek() const { return tokens_[position_]; }
  const Token& next() { return tokens_[position_++]; }
  size_t previous_end() const {
    return tokens_[position_ - 1].offset + tokens_[position_ - 1].text.size();
  }
  [[noreturn]] void fail(std::string_view message) const { source_.fail(peek().offset, message); }

  bool accept(std::string_view text) {
    if (peek().text != text) return false;
    ++position_;
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) fail(fmt::format("expected '{}'", text));
  }

  void expect_end() const {
    if (peek().text == "=") fail("write '==' to compare");
    if (peek().form != Token::Form::End) fail(fmt::format("unexpected '{}'", peek().text));
  }

  const Infix* peek_infix(Level lowest) const {
    const auto* found = std::ranges::find(kInfixes, peek().text, &Infix::token);
    return found != kInfixes.end() && found->level >= lowest ? found : nullptr;
  }

  template <class Parse>
  Expression nested(Parse parse) {
    if (++depth_ > kMaxNesting) fail(fmt::format("nested more than {} deep", kMaxNesting));
    Expression result = parse();
    --depth_;
    return result;
  }

  Expression conditional() {
    Expression value = binary(kOr);
    const size_t anchor = peek().offset;
    if (!accept("if")) return value;
    Expression condition = binary(kOr);
    expect("else");
    return call("if_then_else", anchor, std::move(condition), std::move(value),
                nested([&] { return conditional(); }));
  }

  Expression binary(Level lowest) {
    const size_t start = peek().offset;
    Expression left = lowest <= kNot && accept("not")
                          ? call("not", start, nested([&] { return binary(kNot); }))
                          : unary();
    // `x < y < z` is `x < y and y < z`.
    std::optional<Expression> last_compared;
    while (const Infix* infix = peek_infix(lowest)) {
      const size_t anchor = next().offset;
      Expression right = binary(static_cast<Level>(infix->level + 1));
      if (infix->level == kCompare && last_compared) {
        left = call("and", anchor, std::move(left),
                    call(infix->name, anchor, std::move(*last_compared), right));
      } else {
        left = call(infix->name, anchor, std::move(left), right);
      }
      last_compared = infix->level == kCompare ? std::optional(std::move(right)) : std::nullopt;
    }
    return left;
  }

  Expression unary() {
    return nested([&] {
      const size_t start = peek().offset;
      if (accept("+")) return unary();
      if (accept("-")) return call("negate", start, unary());
      if (accept("~")) return call("~", start, unary());
      if (accept("!")) return call("not", start, unary());
      Expression base = primary();
      const size_t anchor = peek().offset;
      return accept("**") ? call("**", anchor, std::move(base), unary()) : base;
    });
  }

  Expression primary() {
    const Token token = peek();
    if (accept("(")) {
      Expression inner = conditional();
      expect(")");
      inner.begin = token.offset;
      inner.end = previous_end();
      return inner;
    }
    if (accept("affine_map")) return affine_map();
    if (token.form != Token::Form::Number && token.form != Token::Form::Word) {
      fail("expected a number, a name or '('");
    }
    next();
    Expression result{.form = token.form == Token::Form::Number ? Expression::Form::Number
                                                                : Expression::Form::Variable,
                      .name = std::string(token.text),
                      .begin = token.offset,
                      .anchor = token.offset};
    if (token.form == Token::Form::Word && accept("(")) {
      result.form = Expression::Form::Call;
      result.operands.push_back(conditional());
      while (accept(",")) result.operands.push_back(conditional());
      expect(")");
    }
    result.end = previous_end();
    return result;
  }

  /// `affine_map<(d0)[s0] -> (EXPR)>` is its one result.
  Expression affine_map() {
    expect("<");
    expect("(");
    skip_names(")");
    if (accept("[")) skip_names("]");
    expect("->");
    expect("(");
    Expression result = conditional();
    if (peek().text == ",") fail("give each result of an affine map a rule of its own");
    expect(")");
    expect(">");
    return result;
  }

  void skip_names(std::string_view closer) {
    while (peek().form == Token::Form::Word || peek().text == ",") next();
    expect(closer);
  }

  const SourceLine& source_;
  std::vector<Token> tokens_;
  size_t position_ = 0;
  int depth_ = 0;
};

}  // namespace

Expression parse_expression(const SourceLine& source) { return Parser(source).whole_expression(); }

RuleSyntax parse_rule(const SourceLine& source) { return Parser(source).whole_rule(); }

}  // namespace modcheck
