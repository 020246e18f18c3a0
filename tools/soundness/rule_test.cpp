// Random rules, each given to the prover as text and evaluated here in plain C++.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "oracle/errors.h"
#include "oracle/model/rule_model.h"

namespace modcheck {
namespace {

/// Empty where an expression has no value.
using Value = std::optional<int64_t>;

struct Tree {
  std::string text;
  std::function<Value(int64_t x, int64_t y)> at;
};

int64_t floor_quotient(int64_t a, int64_t b) { return (a - (a % b + b) % b) / b; }

class RandomRules {
 public:
  RandomRules(std::optional<Type> type, uint64_t seed) : type_(type), random_(seed) {}

  /// The same `shape` gives trees that differ only where `change` picks a node.
  Tree tree(uint64_t shape, int change) {
    std::mt19937_64 random(shape);
    return grow(random, 2, change);
  }

  uint64_t next() { return random_(); }

 private:
  Value result(int64_t exact) const {
    if (type_ == Type::U8) return static_cast<uint8_t>(exact);
    return type_ && exact != static_cast<int8_t>(exact) ? Value() : exact;
  }

  Value apply(std::string_view op, int64_t a, int64_t b) const {
    if (op == "+") return result(a + b);
    if (op == "-") return result(a - b);
    if (op == "*") return result(a * b);
    if (op == "&") return a & b;
    if (op == "^") return a ^ b;
    if (op == "<") return a < b;
    if (op == "min") return std::min(a, b);
    if (op == "gcd") return result(std::gcd(a, b));
    if (op == "<<" || op == ">>") {
      if (b < 0 || (type_ && b > 7)) return {};
      return op == ">>" ? a >> b : result(a * (int64_t{1} << b));
    }
    if (b == 0) return {};
    if (op == "//") return result(floor_quotient(a, b));
    if (op == "%") return a - b * floor_quotient(a, b);
    if (op == "ceildiv") return result(-floor_quotient(-a, b));
    if (op == "euclidmod") return (a % b + std::abs(b)) % std::abs(b);
    if (op == "Mod") return a < 0 || b < 0 ? Value() : a % b;
    if (op == "truncdiv") return result(a / b);
    return result(a / b) ? a % b : Value();
  }

  static Tree constant(int64_t value) {
    return {std::to_string(value), [value](int64_t, int64_t) { return value; }};
  }

  Tree leaf(uint64_t pick) const {
    if (pick % 3 == 0) return {"x", [](int64_t x, int64_t) { return x; }};
    if (pick % 3 == 1) return {"y", [](int64_t, int64_t y) { return y; }};
    const auto size = static_cast<int64_t>(pick / 6 % 9);
    return pick % 2 == 0 ? constant(size)
                         : Tree{fmt::format("(~{})", size),
                                [this, size](int64_t, int64_t) { return result(~size); }};
  }

  Tree grow(std::mt19937_64& shape, int depth, int& change) {
    constexpr std::array<std::string_view, 17> kOps{
        "+", "-",   "*",   "&",       "^",         "<",   "<<",       ">>",      "//",
        "%", "min", "gcd", "ceildiv", "euclidmod", "Mod", "truncdiv", "truncmod"};
    uint64_t pick = shape();
    if (change-- == 0) pick = next();
    if (depth == 0) return leaf(pick);
    const std::string_view op = kOps[pick % kOps.size()];
    const Tree a = grow(shape, depth - 1, change);
    Tree b = grow(shape, depth - 1, change);
    // Over the integers, a shift needs a constant amount.
    if (!type_ && (op == "<<" || op == ">>")) b = constant(static_cast<int64_t>(pick / 32 % 4));
    return {std::isalpha(op[0]) != 0 ? fmt::format("{}({}, {})", op, a.text, b.text)
                                     : fmt::format("({} {} {})", a.text, op, b.text),
            [this, op, a, b](int64_t x, int64_t y) {
              const Value left = a.at(x, y);
              const Value right = b.at(x, y);
              return left && right ? apply(op, *left, *right) : Value();
            }};
  }

  std::optional<Type> type_;
  std::mt19937_64 random_;
};

class Rules : public testing::TestWithParam<std::optional<Type>> {};

TEST_P(Rules, AgreeWithEnumeration) {
  const std::optional<Type> type = GetParam();
  RandomRules rules(type, 1);
  int proved = 0;
  int refuted = 0;
  for (int i = 0; i < 84; ++i) {
    const uint64_t shape = rules.next();
    const Tree left = rules.tree(shape, -1);
    const Tree right = rules.tree(shape, i % 7);
    // Away from zero, so that the prover's own small points do not decide for Z3.
    const auto corner = [&] {
      return static_cast<int64_t>(rules.next() % 240) - (type == Type::U8 ? 0 : 128);
    };
    const bool is_whole = type && i % 2 == 0;
    const int64_t lowest = type == Type::U8 ? 0 : -128;
    const int64_t x0 = is_whole ? lowest : corner();
    const int64_t y0 = is_whole ? lowest : corner();
    const int64_t side = is_whole ? 256 : 16;
    const std::string text = fmt::format("{} == {} if {} <= x < {} and {} <= y < {}", left.text,
                                         right.text, x0, x0 + side, y0, y0 + side);
    SCOPED_TRACE(text);
    const auto fails = [&](int64_t x, int64_t y) {
      return left.at(x, y) && left.at(x, y) != right.at(x, y);
    };
    bool applies = false;
    bool is_false = false;
    for (int64_t k = 0; k < side * side && !is_false; ++k) {
      applies = applies || left.at(x0 + k % side, y0 + k / side);
      is_false = fails(x0 + k % side, y0 + k / side);
    }
    Solver solver({.effort = 0.05, .total_effort = 0.1});
    RuleOutcome outcome;
    try {
      outcome = prove_rule({text, "rule"}, type, solver);
    } catch (const InputError& error) {
      EXPECT_FALSE(applies) << error.what();
    }
    EXPECT_FALSE(outcome.proved && is_false);
    for (const RuleViolation& violation : outcome.violations) {
      const size_t x = outcome.variables[0] == "x" ? 0 : 1;
      EXPECT_TRUE(fails(violation.inputs[x].get_si(), violation.inputs[1 - x].get_si()));
    }
    proved += outcome.proved ? 1 : 0;
    refuted += outcome.violations.empty() ? 0 : 1;
  }
  EXPECT_GE(proved, 6);
  EXPECT_GE(refuted, 25);
}

INSTANTIATE_TEST_SUITE_P(Types, Rules, testing::Values(std::nullopt, Type::I8, Type::U8),
                         [](const auto& info) {
                           return std::string(info.param ? name(*info.param) : "int");
                         });

}  // namespace
}  // namespace modcheck
