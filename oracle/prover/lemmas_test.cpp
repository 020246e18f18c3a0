#include "oracle/prover/lemmas.h"

#include <gtest/gtest.h>

#include <bit>

namespace modcheck {

namespace {

constexpr int kLemmaWidth = 4;

class Lemma : public testing::Test {
 protected:
  z3::expr n(int value) { return context_.int_val(value); }
  static bool holds(const z3::expr& fact) { return fact.simplify().is_true(); }

  template <class Check>
  static void for_each_pair(Check check) {
    for (int x = -17; x <= 17; ++x) {
      for (int y = -17; y <= 17; ++y) ASSERT_TRUE(holds(check(x, y))) << x << " " << y;
    }
  }

  z3::context context_;
};

TEST_F(Lemma, OfProducts) {
  for_each_pair([&](int x, int y) { return product_lemma(n(x), n(y), n(x * y)); });
  EXPECT_FALSE(holds(product_lemma(n(2), n(5), n(9))));
}

TEST_F(Lemma, OfConjunctions) {
  for_each_pair([&](int x, int y) { return and_lemma(n(x), n(y), n(x & y)); });
  for_each_pair([&](int x, int y) { return lowest_bit_lemma(n(x), n(y), n(x & y), kLemmaWidth); });
  EXPECT_FALSE(holds(lowest_bit_lemma(n(6), n(5), n(0), kLemmaWidth)));
}

TEST_F(Lemma, OfRemainders) {
  for_each_pair([&](int a, int b) {
    if (b == 0) return context_.bool_val(true);
    const z3::expr low = n(a & (b - 1));
    return remainder_range(n(a), n(b), n(a % b)) &&
           low_mask_lemma(n(b - 1), low, n(b), n(a % b), kLemmaWidth) &&
           low_mask_lemma(n(b - 1), low, n(b), n((a % b + b) % b), kLemmaWidth);
  });
}

TEST_F(Lemma, OfBitCounts) {
  for (int x = 0; x < 1 << kLemmaWidth; ++x) {
    const auto bits = static_cast<unsigned>(x);
    EXPECT_TRUE(holds(pop_count_lemma(n(x), n(std::popcount(bits)), kLemmaWidth)));
    EXPECT_TRUE(holds(
        trailing_zeros_lemma(n(x), n(std::min(std::countr_zero(bits), kLemmaWidth)), kLemmaWidth)));
    EXPECT_TRUE(holds(leading_zeros_lemma(
        n(x), n(kLemmaWidth - static_cast<int>(std::bit_width(bits))), kLemmaWidth)));
  }
}

}  // namespace

}  // namespace modcheck
