#include "oracle/prover/polynomial.h"

#include <algorithm>
#include <iterator>

namespace modcheck {

Polynomial::Polynomial(const Monomial& monomial, const BigInt& coefficient) {
  add(monomial, coefficient);
}

void Polynomial::add(const Monomial& monomial, const BigInt& coefficient) {
  terms_[monomial] += coefficient;
  if (terms_[monomial] == 0) terms_.erase(monomial);
}

Polynomial Polynomial::operator+(const Polynomial& other) const {
  Polynomial sum = *this;
  for (const auto& [monomial, coefficient] : other.terms_) sum.add(monomial, coefficient);
  return sum;
}

Polynomial Polynomial::operator-(const Polynomial& other) const {
  return *this + other * Polynomial({}, -1);
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
  Polynomial product;
  for (const auto& [x, x_coefficient] : terms_) {
    for (const auto& [y, y_coefficient] : other.terms_) {
      Monomial both;
      std::ranges::merge(x, y, std::back_inserter(both));
      product.add(both, x_coefficient * y_coefficient);
    }
  }
  return product;
}

Polynomial Polynomial::operator/(const Polynomial& divisor) const {
  Polynomial quotient;
  if (divisor.terms_.empty()) return quotient;
  const auto& [lead, lead_coefficient] = *divisor.terms_.begin();
  for (Polynomial rest = *this; !rest.terms_.empty();) {
    const auto [monomial, coefficient] = *rest.terms_.begin();
    if (!std::ranges::includes(monomial, lead) || coefficient % lead_coefficient != 0) {
      rest.terms_.erase(monomial);
      continue;
    }
    Monomial cofactor;
    std::ranges::set_difference(monomial, lead, std::back_inserter(cofactor));
    const Polynomial step(cofactor, coefficient / lead_coefficient);
    quotient = quotient + step;
    rest = rest - step * divisor;
  }
  return quotient;
}

Polynomial Polynomial::substitute(int atom, const Polynomial& value) const {
  Polynomial result;
  for (const auto& [monomial, coefficient] : terms_) {
    Monomial others = monomial;
    const size_t power = std::erase(others, atom);
    Polynomial term(others, coefficient);
    for (size_t i = 0; i < power; ++i) term = term * value;
    for (const auto& [part, factor] : term.terms_) result.add(part, factor);
  }
  return result;
}

}  // namespace modcheck
