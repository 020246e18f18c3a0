#pragma once

#include <optional>

#include "oracle/formula/builder.h"

namespace modcheck {

/// Python's `math.gcd` of two integers, as a term over them. Empty unless one of them is a small
/// constant, or is known to need at most `most_bits`.
std::optional<Term> unrolled_gcd(Term x, Term y, int most_bits);

/// A gcd as three new inputs, which is the only form that Z3 can reason about at large widths.
struct GcdUnknowns {
  GcdUnknowns(Term left, Term right);

  /// True exactly where `value` is the gcd, and `factors` are Bezout's coefficients for it.
  Term definition() const;
  /// Sets the three inputs, in a point that has all the earlier ones.
  void solve(std::vector<BigInt>& point) const;

  std::array<Term, 2> operands;
  Term value;
  std::array<Term, 2> factors;
  /// Computes `operands`.
  Formula formula;
};

}  // namespace modcheck
