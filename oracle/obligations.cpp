#include "oracle/obligations.h"

#include <cmath>

#include "oracle/expression/lowering.h"
#include "oracle/formula/division.h"
#include "oracle/formula/float_terms.h"

namespace modcheck {
namespace {

Scope scope_of(Type type, Term a, Term b) {
  return {{"a", number_of(type, a)}, {"b", number_of(type, b)}};
}

}  // namespace

Obligations::Obligations(Builder& builder, const Contract& contract)
    : contract_(contract), a_(builder.input(contract.type)), b_(builder.input(contract.type)) {
  if (contract.divisor) b_ = b_.like(*contract.divisor);
}

Term Obligations::assumed() const {
  if (contract_.assume.empty()) return a_.builder().boolean(true);
  return lower_condition(a_.builder(), {contract_.assume, "--assume"},
                         scope_of(contract_.type, a_, b_));
}

Term Obligations::exceptional() const {
  return is_exceptional(contract_.op, contract_.type, a_, b_);
}

Term Obligations::in_domain() const {
  return contract_.exceptional == Exceptional::Report ? assumed() & ~exceptional() : assumed();
}

Term Obligations::owes_value() const {
  return contract_.exceptional == Exceptional::NumPy ? assumed() : assumed() & ~exceptional();
}

Term Obligations::expected() const { return right_value(contract_.op, contract_.type, a_, b_); }

Term Obligations::covers(const KnownFinding& known) const {
  if (known.where.empty()) return a_.builder().boolean(true);
  return lower_region(a_.builder(), {known.where, "where"}, scope_of(contract_.type, a_, b_));
}

Term Obligations::kind_of(Term expected, Term actual) const {
  const auto code = [&](Kind kind) {
    return a_.builder().constant(kKindWidth, static_cast<int>(kind));
  };
  Term kind =
      select(is_other_convention(expected, actual), code(Kind::WrongSign), code(Kind::WrongValue));
  if (!is_float(contract_.type)) return kind;
  const Floats floats(contract_.type);
  kind = select(is_large_quotient(expected, actual), code(Kind::LargeQuotient), kind);
  const Term flush = is_subnormal_flush(expected, actual);
  kind = select(flush, code(Kind::SubnormalFlush), kind);
  // Flushing keeps a sign, so a zero of the other sign is a second fault, which must stay in view.
  if (contract_.allows(Kind::SubnormalFlush))
    kind = select(flush & floats.is_zero(actual) & negative(expected ^ actual),
                  code(Kind::ZeroSign), kind);
  return select(floats.is_zero(expected) & floats.is_zero(actual), code(Kind::ZeroSign), kind);
}

/// The result is the right one for flushed operands, or a subnormal result or remainder became 0.
Term Obligations::is_subnormal_flush(Term expected, Term actual) const {
  const Floats floats(contract_.type);
  const auto flushed = [&](Term x) {
    return select(floats.is_subnormal(x), floats.copy_sign(x.like(0), x), x);
  };
  const Term of_flushed = right_value(contract_.op, contract_.type, flushed(a_), flushed(b_));
  const Term operand_flushed =
      (floats.is_subnormal(a_) | floats.is_subnormal(b_)) &
      (floats.equal(actual, of_flushed) | floats.equal(actual, flushed(of_flushed)));
  const Term tiny =
      is_remainder(contract_.op)
          ? floats.is_subnormal(expected) | floats.is_subnormal(floats.apply(Op::FMod, {a_, b_}))
          : floats.is_subnormal(expected);
  return operand_flushed | (tiny & floats.is_zero(actual));
}

/// The result is a neighbouring representable integer, and the quotient is at least 2^(p-2).
Term Obligations::is_large_quotient(Term expected, Term actual) const {
  if (contract_.op != Operation::FloorDiv) return a_.builder().boolean(false);
  const Type type = contract_.type;
  const Floats floats(type);
  const auto at_least = [&](Term x, int exponent) {
    return ~ult(floats.abs(x), x.like(from_double(type, std::ldexp(1.0, exponent))));
  };
  const auto follows = [&](Term lower, Term upper) {
    // In [2^(p-2), 2^(p-1)) every second float is an integer, below that every fourth, above all.
    const Term step =
        select(at_least(lower, precision(type) - 1), lower.like(1),
               select(at_least(lower, precision(type) - 2), lower.like(2), lower.like(4)));
    return eq(lower + step, upper);
  };
  return at_least(expected, precision(type) - 2) & floats.is_finite(expected) &
         floats.is_finite(actual) & (follows(expected, actual) | follows(actual, expected));
}

Term Obligations::is_other_convention(Term expected, Term actual) const {
  const Type type = contract_.type;
  if (is_float(type) && contract_.op == Operation::FloorDiv) {
    const Floats floats(type);
    const Term truncated = floats.add(expected, floats.constant(a_.builder(), 1));
    return negative(a_ ^ b_) & ~floats.is_zero(floats.apply(Op::FMod, {a_, b_})) &
           floats.equal(actual, truncated);
  }
  Term matches = a_.builder().boolean(false);
  for (const Operation other : all_of<Operation>()) {
    if (other == contract_.op || is_remainder(other) != is_remainder(contract_.op)) continue;
    if (!exists_at(other, type)) continue;
    const Term value = right_value(other, type, a_, b_);
    matches = matches | (is_float(type) ? Floats(type).equal(actual, value) : eq(actual, value));
  }
  return matches;
}

}  // namespace modcheck
