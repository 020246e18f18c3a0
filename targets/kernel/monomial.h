#pragma once

#include <optional>
#include <vector>

#include "oracle/formula/builder.h"

namespace modcheck {

/// An exact integer as a product, so that factors can be taken out of it.
struct Monomial {
  /// A sum is one factor, apart from the number that divides all its parts.
  explicit Monomial(Term term);
  /// Equal monomials give the same node.
  Term term() const;
  bool is_one() const { return coefficient == 1 && factors.empty(); }
  Monomial common_factor(const Monomial& other) const;
  std::optional<Monomial> divided_by(const Monomial& divisor) const;

  Builder* builder;
  BigInt coefficient;
  /// In the order of their nodes.
  std::vector<Term> factors;
};

/// `x * y`, with constant factors and sums moved outside, so that equal products are one node.
Term expanded_product(Term x, Term y);

/// The parts of a sum of exact integers.
std::vector<Monomial> monomials_of(Term sum);

}  // namespace modcheck
