#include "targets/kernel/monomial.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include "oracle/formula/rewriting.h"
#include "oracle/formula/terms.h"

namespace modcheck {

Monomial::Monomial(Term term) : builder(&term.builder()), coefficient(1) {
  for (std::vector pending{term}; !pending.empty();) {
    const LinearForm form(pending.back());
    pending.pop_back();
    BigInt common = form.constant;
    for (const BigInt& number : form.coefficients | std::views::values)
      common = gcd(common, number);
    if (form.coefficients.size() == 1 && form.constant == 0)
      common = form.coefficients.begin()->second;
    coefficient *= common;
    if (form.coefficients.empty()) continue;
    const Term rest = form.divided_by(common).value().term();
    if (rest.node().op == Op::Mul) {
      pending.insert(pending.end(), {rest.operand(0), rest.operand(1)});
    } else {
      factors.push_back(rest);
    }
  }
  std::ranges::sort(factors, {}, &Term::ref);
}

Term Monomial::term() const {
  const Term one = builder->constant(kUnbounded, 1);
  return std::ranges::fold_left(factors, one, std::multiplies()) * one.like(coefficient);
}

Monomial Monomial::common_factor(const Monomial& other) const {
  Monomial common(builder->constant(kUnbounded, gcd(coefficient, other.coefficient)));
  std::ranges::set_intersection(factors, other.factors, std::back_inserter(common.factors), {},
                                &Term::ref, &Term::ref);
  return common;
}

std::optional<Monomial> Monomial::divided_by(const Monomial& divisor) const {
  if (divisor.coefficient == 0 || coefficient % divisor.coefficient != 0 ||
      !std::ranges::includes(factors, divisor.factors, {}, &Term::ref, &Term::ref))
    return std::nullopt;
  Monomial quotient(builder->constant(kUnbounded, coefficient / divisor.coefficient));
  std::ranges::set_difference(factors, divisor.factors, std::back_inserter(quotient.factors), {},
                              &Term::ref, &Term::ref);
  return quotient;
}

Term expanded_product(Term x, Term y) {
  constexpr size_t kMostTerms = 16;
  const LinearForm left(x);
  const LinearForm right(y);
  if (left.coefficients.size() * right.coefficients.size() > kMostTerms) return x * y;
  Term sum = x * x.like(right.constant) + (y - y.like(right.constant)) * y.like(left.constant);
  for (const auto& [one, times] : left.coefficients) {
    for (const auto& [other, more] : right.coefficients)
      sum =
          sum + Monomial(Term(left.builder, one) * Term(left.builder, other) * x.like(times * more))
                    .term();
  }
  return LinearForm(sum).term();
}

std::vector<Monomial> monomials_of(Term sum) {
  const LinearForm form(sum);
  std::vector<Monomial> parts;
  parts.reserve(form.coefficients.size() + 1);
  for (const auto& [atom, coefficient] : form.coefficients)
    parts.emplace_back(Term(form.builder, atom) * sum.like(coefficient));
  if (form.constant != 0) parts.emplace_back(sum.like(form.constant));
  return parts;
}

}  // namespace modcheck
