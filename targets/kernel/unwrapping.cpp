#include "targets/kernel/unwrapping.h"

#include "oracle/formula/lane.h"
#include "oracle/formula/rewriting.h"
#include "oracle/formula/terms.h"
#include "targets/kernel/monomial.h"

namespace modcheck {

Term Unwrapper::exact(Term term, bool has_sign) {
  if (const auto found = known_.find(term.ref()); found != known_.end()) return found->second;
  const Term result = LinearForm(compute(term, has_sign)).term();
  return known_[term.ref()] = result;
}

Term Unwrapper::compute(Term term, bool has_sign) {
  const Op op = term.node().op;
  const auto of = [&](int i) { return exact(term.operand(i), has_sign); };
  const auto both = [&](Op exact_op, bool reads_sign) {
    const Term left = number(term.operand(0), reads_sign);
    return apply(exact_op, left, number(term.operand(1), reads_sign));
  };
  const std::optional<BigInt> right = arity(op) == 2 ? term.operand(1).constant() : std::nullopt;
  const auto power = [&](Term like) {
    return like.like(two_to(static_cast<int>(right.value().get_si())));
  };
  if (term.width() == 1) return zext(truth(term), kUnbounded);
  if (op == Op::Add || op == Op::Sub || op == Op::Mul) {
    const Term left = of(0);
    return op == Op::Mul ? expanded_product(left, of(1)) : apply(op, left, of(1));
  }
  if (op == Op::Truncate) return of(0);
  if (op == Op::ZeroExtend || op == Op::SignExtend)
    return number(term.operand(0), op == Op::SignExtend);
  if (op == Op::UDiv || op == Op::URem)
    return both(op == Op::UDiv ? Op::FloorDiv : Op::FloorMod, false);
  if (is_division(op)) return both(op, true);
  if (op == Op::Select) {
    const Term condition = truth(term.operand(0));
    const Term left = of(1);
    return select(condition, left, of(2));
  }
  if ((op == Op::Shl || op == Op::LShr || op == Op::AShr) && right && *right < term.width()) {
    const Term x = op == Op::Shl ? of(0) : number(term.operand(0), op == Op::AShr);
    return apply(op == Op::Shl ? Op::Mul : Op::FloorDiv, x, power(x));
  }
  if (op == Op::And && right && term.width() != kUnbounded) {
    const BigInt mask = as_signed(*right, term.width());
    const BigInt modulus = mask < 0 ? BigInt(-mask) : BigInt(mask + 1);
    if (mpz_popcount(modulus.get_mpz_t()) == 1) {
      const Term low = apply(Op::FloorMod, of(0), of(0).like(modulus));
      return mask < 0 ? of(0) - low : low;
    }
  }
  return extend(term, kUnbounded,
                op == Op::Constant || (op == Op::Input ? is_signed(term.node().from) : has_sign));
}

Term Unwrapper::number(Term term, bool has_sign) {
  if (term.constant() || term.width() == 1) return extend(term, kUnbounded, has_sign);
  const Term value = exact(term, has_sign);
  if (term.width() != kUnbounded) provisos_.push_back(fits(value, term.width(), has_sign));
  return value;
}

Term Unwrapper::truth(Term condition) {
  if (const auto found = truths_.find(condition.ref()); found != truths_.end())
    return found->second;
  const Op op = condition.node().op;
  const bool compares = op == Op::Eq || op == Op::ULess || op == Op::SLess;
  const bool joins = op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Select;
  if (!joins && (!compares || condition.operand(0).width() == 1)) return condition;
  std::vector<Term> operands;
  operands.reserve(3);
  for (int i = 0; i < arity(op); ++i)
    operands.push_back(joins ? truth(condition.operand(i))
                             : number(condition.operand(i), op != Op::ULess));
  return truths_[condition.ref()] =
             condition.builder().make(op == Op::ULess ? Op::SLess : op, 1, operands);
}

Term Unwrapper::stronger(Term condition) {
  // Each comparison has its own provisos, since it may wrap where another settles the matter.
  std::map<std::pair<Ref, bool>, Term> known;
  const auto implying = [&](this const auto& self, Term part, bool value) -> Term {
    if (const auto found = known.find({part.ref(), value}); found != known.end())
      return found->second;
    const Op op = part.node().op;
    if (op == Op::Xor && part.operand(1).is(1)) return self(part.operand(0), !value);
    if (op == Op::And || op == Op::Or) {
      const Term left = self(part.operand(0), value);
      return known[{part.ref(), value}] = apply((op == Op::And) == value ? Op::And : Op::Or, left,
                                                self(part.operand(1), value));
    }
    Unwrapper unwrapper;
    const Term holds = unwrapper.truth(part);
    return known[{part.ref(), value}] =
               (value ? holds : ~holds) & conjunction(part.builder(), unwrapper.provisos_);
  };
  return implying(condition, true);
}

}  // namespace modcheck
