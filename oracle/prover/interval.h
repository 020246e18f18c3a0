#pragma once

#include <algorithm>
#include <optional>

#include "oracle/formula/formula.h"

namespace modcheck {

/// Inclusive bounds.
struct Interval {
  BigInt low;
  BigInt high;

  BigInt largest_magnitude() const { return std::max<BigInt>(abs(low), abs(high)); }
};

/// Empty where nothing is known.
using Bounds = std::optional<Interval>;

inline Interval range_of(int width, bool has_sign) {
  const BigInt low = has_sign ? BigInt(-two_to(width - 1)) : BigInt(0);
  return {low, low + two_to(width) - 1};
}

inline bool within(const Bounds& x, const Interval& outer) {
  return x && x->low >= outer.low && x->high <= outer.high;
}

inline bool non_negative(const Bounds& x) { return x && x->low >= 0; }

inline Bounds hull(const Bounds& x, const Bounds& y) {
  if (!x || !y) return std::nullopt;
  return Interval{std::min(x->low, y->low), std::max(x->high, y->high)};
}

inline Bounds sum_bounds(const Bounds& x, const Bounds& y) {
  if (!x || !y) return std::nullopt;
  return Interval{x->low + y->low, x->high + y->high};
}

inline Bounds product_bounds(const Bounds& x, const Bounds& y) {
  if (!x || !y) return std::nullopt;
  const auto [low, high] =
      std::minmax<BigInt>({x->low * y->low, x->low * y->high, x->high * y->low, x->high * y->high});
  return Interval{low, high};
}

inline BigInt floor_quotient(const BigInt& a, const BigInt& b) {
  BigInt q;
  mpz_fdiv_q(q.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
  return q;
}

}  // namespace modcheck
