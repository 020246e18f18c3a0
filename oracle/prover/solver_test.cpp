#include "oracle/prover/solver.h"

#include <gtest/gtest.h>

#include "oracle/formula/evaluator.h"
#include "oracle/formula/random_formula_test.h"
#include "oracle/prover/rule_prover.h"

namespace modcheck {

namespace {

// Narrower inputs would go straight to bit-blasting, and miss the integer encoding.
constexpr int kWidth = 7;

Batch every_pair() {
  Batch batch(Type::U8);
  batch.resize(1 << 2 * kWidth);
  for (size_t i = 0; i < batch.size(); ++i) batch.set(i, {i >> kWidth, i % (1 << kWidth)});
  return batch;
}

// A wrong lemma loses some of the true values. So each term is asked for its rarest value, which it
// has, and for one that it never has.
TEST(Solver, AgreesWithExhaustiveTruthOnRandomFormulas) {
  const Batch pairs = every_pair();
  int settled = 0;
  int asked = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Builder builder;
    const Term a = builder.input(kWidth, seed % 2 == 0);
    const Term term = RandomTerms(seed, a, builder.input(kWidth, seed % 2 == 0)).number(3);
    Column values(Type::U8);
    Evaluator(builder.extract({term})).run({&pairs.a, &pairs.b}, {&values});
    std::array<size_t, 1 << kWidth> counts{};
    for (size_t i = 0; i < values.size(); ++i) ++counts[values[i]];
    Solver solver;
    for (const size_t bias : {0, 1}) {
      const auto* least =
          std::ranges::min_element(counts, {}, [&](size_t count) { return count - bias; });
      const Answer answer = solver.find(builder.extract({eq(term, least - counts.begin())}));
      ASSERT_FALSE(*least > 0 ? answer.impossible() : answer.found()) << "seed " << seed;
      settled += answer.found() || answer.impossible() ? 1 : 0;
      ++asked;
    }
  }
  EXPECT_EQ(settled, asked);
}

// The algebra only runs on nested divisions, which random terms seldom make.
TEST(Solver, ProvesNoRuleThatHasASmallCounterexample) {
  const std::array sides{"x // a // b",    "x // (a*b)",    "x % (a*b) // a",
                         "x // a % b",     "x % (a*b) % a", "x % a",
                         "x * a // (a*b)", "x // b",        "(x*a + b) // a - b // a"};
  int proved = 0;
  for (size_t i = 0; i < sides.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      for (const char* condition : {"a > 0 and b > 0", "a < 0 and b > 0", "a > 0 and b < 0"}) {
        const std::string rule = std::string(sides[i]) + " == " + sides[j] + " if " + condition;
        Solver solver({.effort = 0.2});
        const bool is_proved =
            prove_rule({rule + " and x > 10**30", "rule"}, std::nullopt, solver).proved;
        if (!is_proved) continue;
        ++proved;
        Solver small;
        const std::string bounded = rule + " and 10**30 < x < 10**30 + 99 and abs(a) + abs(b) < 9";
        EXPECT_TRUE(prove_rule({bounded, "rule"}, std::nullopt, small).violations.empty()) << rule;
      }
    }
  }
  EXPECT_GE(proved, 6);
}

}  // namespace

}  // namespace modcheck
