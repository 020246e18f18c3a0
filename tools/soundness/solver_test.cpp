// The solver's algebra of products only runs on nested divisions, which random terms seldom make.
// Each term here is written twice: for the solver, and in plain C++.
#include "oracle/prover/solver.h"

#include <gtest/gtest.h>

#include "oracle/formula/terms.h"

namespace modcheck {
namespace {

int64_t rem(int64_t a, int64_t b) { return (a % b + b) % b; }
int64_t quot(int64_t a, int64_t b) { return (a - rem(a, b)) / b; }
Term rem(Term a, Term b) { return apply(Op::FloorMod, a, b); }
Term quot(Term a, Term b) { return apply(Op::FloorDiv, a, b); }

template <class T>
std::array<T, 9> sides(T x, T a, T b) {
  return {quot(quot(x, a), b),
          quot(x, a * b),
          quot(rem(x, a * b), a),
          rem(quot(x, a), b),
          rem(rem(x, a * b), a),
          rem(x, a),
          quot(x * a, a * b),
          quot(x, b),
          quot(x * a + b, a) - quot(b, a)};
}

bool differ_in_a_box(size_t i, size_t j, int a_sign, int b_sign) {
  for (int64_t x = -40; x <= 40; ++x) {
    for (int64_t a = 1; a <= 6; ++a) {
      for (int64_t b = 1; b <= 6; ++b) {
        const auto values = sides(x, a * a_sign, b * b_sign);
        if (values[i] != values[j]) return true;
      }
    }
  }
  return false;
}

TEST(Solver, ProvesNoIdentityThatEnumerationRefutes) {
  int proved = 0;
  for (const auto& [a_sign, b_sign] : {std::pair{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}) {
    Builder builder;
    const Term x = builder.input(kUnbounded, true);
    const Term a = builder.input(kUnbounded, true);
    const Term b = builder.input(kUnbounded, true);
    const Term signs = negative(a * a.like(-a_sign)) & negative(b * b.like(-b_sign));
    const auto terms = sides(x, a, b);
    for (size_t i = 0; i < terms.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        Solver solver({.effort = 0.2, .total_effort = 0.3});
        const Answer answer = solver.find(builder.extract({signs & ~eq(terms[i], terms[j])}));
        SCOPED_TRACE(testing::Message()
                     << "sides " << i << ", " << j << ", signs " << a_sign << ", " << b_sign);
        if (answer.impossible() || answer.found()) {
          EXPECT_EQ(answer.found(), differ_in_a_box(i, j, a_sign, b_sign));
        }
        proved += answer.impossible() ? 1 : 0;
      }
    }
  }
  EXPECT_GE(proved, 6);
}

}  // namespace
}  // namespace modcheck
