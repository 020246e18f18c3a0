#include "targets/kernel/digits.h"

#include <algorithm>
#include <span>

#include "oracle/formula/rewriting.h"
#include "oracle/formula/terms.h"
#include "targets/kernel/monomial.h"

namespace modcheck {
namespace {

/// Divides a distance among digits, the heaviest first, and in the steps by which code usually
/// makes an index, so that its products are those of the divisions.
class Divider {
 public:
  struct Weighted {
    Term variable;
    Monomial weight;
  };

  explicit Divider(KernelModel& kernel) : kernel_(kernel) {}

  /// Returns what the digits and the offsets leave of `rest`.
  Term divide(Term rest, std::span<const Weighted> digits, std::vector<Monomial> offsets) {
    while (!digits.empty()) {
      const auto [factor, count] = shared_factor(digits);
      const BigInt lightest = typical(digits[count - 1].weight);
      std::vector<Monomial> inner_offsets;
      std::vector<Monomial> later;
      for (Monomial& offset : offsets) {
        if (count > 1 && offset.factors.empty() && factor.factors.empty()) {
          later.emplace_back(rest.like(offset.coefficient % factor.coefficient));
          offset.coefficient -= later.back().coefficient;
        }
        if (abs(typical(offset)) < lightest) {
          later.push_back(offset);
        } else if (count > 1 && offset.divided_by(factor)) {
          inner_offsets.push_back(*offset.divided_by(factor));
        } else {
          rest = LinearForm(rest - offset.term()).term();
        }
      }
      Term used = quotient(rest, factor);
      if (count == 1) {
        values[digits[0].variable.ref()] = used;
      } else {
        std::vector<Weighted> inner;
        for (const auto& [variable, weight] : digits.first(count))
          inner.push_back({variable, weight.divided_by(factor).value()});
        used = LinearForm(used - divide(used, inner, inner_offsets)).term();
      }
      rest = LinearForm(rest - expanded_product(used, factor.term())).term();
      digits = digits.subspan(count);
      offsets = std::move(later);
    }
    return rest;
  }

  std::map<Ref, Term> values;

 private:
  BigInt typical(const Monomial& monomial) const { return typical_value(kernel_, monomial.term()); }

  static Term quotient(Term rest, Monomial divisor) {
    const Term number = rest.like(std::exchange(divisor.coefficient, 1));
    for (const Term part : {number, divisor.term()}) {
      if (!part.is(1)) rest = apply(Op::FloorDiv, rest, part);
    }
    return rest;
  }

  /// What the first digits have in common, as a row's length, and how many they are. Code
  /// multiplies by the launch's extents before it adds, so those are no such factor.
  std::pair<Monomial, size_t> shared_factor(std::span<const Weighted> digits) const {
    const std::vector<Term> extents = inputs_of({kernel_.values.begin() + kernel_.slots.block(0),
                                                 kernel_.values.begin() + kernel_.slots.size()});
    const auto reads_extent = [&](Term factor) {
      return std::ranges::any_of(inputs_of({factor}),
                                 [&](Term input) { return std::ranges::contains(extents, input); });
    };
    Monomial factor = digits[0].weight;
    size_t count = 1;
    for (; count < digits.size(); ++count) {
      Monomial common = factor.common_factor(digits[count].weight);
      std::erase_if(common.factors, reads_extent);
      if (common.is_one() || (count > 1 && common.factors.empty() && !factor.factors.empty()))
        break;
      factor = common;
    }
    return {factor, count};
  }

  KernelModel& kernel_;
};

}  // namespace

std::map<Ref, Term> digits_at(KernelModel& kernel, const IndexForm& form, Term base, Term element) {
  std::vector<Divider::Weighted> digits;
  digits.reserve(form.digits.size());
  for (const IndexForm::Digit& digit : form.digits)
    digits.push_back({digit.variable, Monomial(digit.weight)});
  const auto distance = [&](Term to) {
    return LinearForm(form.falls ? base - to : to - base).term();
  };
  Divider divider(kernel);
  divider.divide(distance(element), digits, monomials_of(distance(form.first)));
  return divider.values;
}

}  // namespace modcheck
