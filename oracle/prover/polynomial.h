#pragma once

#include <map>
#include <vector>

#include "oracle/formula/formula.h"

namespace modcheck {

/// The numbers of the atoms that are multiplied together, in ascending order.
using Monomial = std::vector<int>;

/// A sum of monomials with whole coefficients.
class Polynomial {
 public:
  /// Higher degrees first. Multiplying by a monomial keeps this order, so division ends.
  struct Order {
    bool operator()(const Monomial& x, const Monomial& y) const {
      return x.size() != y.size() ? x.size() > y.size() : x < y;
    }
  };
  /// No coefficient is 0.
  using Terms = std::map<Monomial, BigInt, Order>;

  Polynomial() = default;
  explicit Polynomial(const Monomial& monomial, const BigInt& coefficient = 1);

  const Terms& terms() const { return terms_; }
  size_t degree() const { return terms_.empty() ? 0 : terms_.begin()->first.size(); }

  Polynomial operator+(const Polynomial& other) const;
  Polynomial operator-(const Polynomial& other) const;
  Polynomial operator*(const Polynomial& other) const;
  /// The multiple of `divisor` that can be taken out, term by term.
  Polynomial operator/(const Polynomial& divisor) const;
  Polynomial substitute(int atom, const Polynomial& value) const;

 private:
  void add(const Monomial& monomial, const BigInt& coefficient);

  Terms terms_;
};

}  // namespace modcheck
