#include "oracle/prover/solver.h"

#include <gtest/gtest.h>

#include "oracle/formula/evaluator.h"
#include "oracle/formula/random_formula_test.h"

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

/// Factors of a prime, which take Z3 more work than these tests give it.
Formula hard_goal() {
  Builder builder;
  const Term x = zext(builder.input(31), 62);
  const Term y = zext(builder.input(31), 62);
  return builder.extract({eq(x * y, two_to(61) - 1)});
}

TEST(Solver, TellsItsWorkLimitFromTheClock) {
  Solver limited({.total_effort = 0.01});
  EXPECT_EQ(limited.find(hard_goal()).status, Answer::Status::Unknown);
  EXPECT_FALSE(limited.ran_out_of_time());
  Solver late({.deadline = Clock::now()});
  EXPECT_EQ(late.find(hard_goal()).status, Answer::Status::Unknown);
  EXPECT_TRUE(late.ran_out_of_time());
}

}  // namespace

}  // namespace modcheck
