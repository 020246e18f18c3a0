#include "oracle/formula/division.h"

#include "oracle/formula/float_terms.h"

namespace modcheck {
namespace {

/// True if C's remainder `r` must move by one divisor to become Python's.
Term on_other_side(const Floats& floats, Term r, Term b) {
  return ~floats.is_zero(r) & (floats.less(r, r.like(0)) ^ floats.less(b, b.like(0)));
}

Term float_floor_quotient(Term a, Term b) {
  const Floats f64(Type::F64);
  const auto number = [&](double value) { return f64.constant(a.builder(), value); };
  const Term r = f64.apply(Op::FMod, {a, b});
  const Term truncated = f64.div(f64.sub(a, r), b);
  const Term q = select(on_other_side(f64, r, b), f64.sub(truncated, number(1)), truncated);
  const Term whole = f64.apply(Op::FFloor, {q});
  const Term nearest =
      select(f64.less(number(0.5), f64.sub(q, whole)), f64.add(whole, number(1)), whole);
  const Term result = select(f64.is_zero(q), f64.copy_sign(number(0), a ^ b), nearest);
  return select(f64.is_zero(b), f64.div(a, b), result);
}

Term float_division(Operation op, Type type, Term a, Term b) {
  const Floats floats(type);
  if (op == Operation::FloorDiv) {
    const Term q = float_floor_quotient(floats.convert(a, Type::F64), floats.convert(b, Type::F64));
    return Floats(Type::F64).convert(q, type);
  }
  // fmod is exact, and one addition rounds the same way with or without a stop in double.
  const Term r = floats.apply(Op::FMod, {a, b});
  if (op == Operation::TruncMod) return r;
  return select(floats.is_zero(r), floats.copy_sign(r.like(0), b),
                select(on_other_side(floats, r, b), floats.add(r, b), r));
}

}  // namespace

Term integer_division(Operation op, bool has_sign, Term a, Term b) {
  const Term q = apply(has_sign ? Op::SDiv : Op::UDiv, a, b);
  const Term r = apply(has_sign ? Op::SRem : Op::URem, a, b);
  const Term floor_q = has_sign ? apply(Op::FloorDiv, a, b) : q;
  const Term floor_r = has_sign ? apply(Op::FloorMod, a, b) : r;
  const Term below_zero = less(floor_r, a.like(0), has_sign);
  switch (op) {
    case Operation::FloorMod: return floor_r;
    case Operation::FloorDiv: return floor_q;
    case Operation::TruncMod: return r;
    case Operation::TruncDiv: return q;
    case Operation::CeilDiv: return select(eq(floor_r, 0), floor_q, floor_q + a.like(1));
    case Operation::EuclidMod: return select(below_zero, floor_r - b, floor_r);
    case Operation::EuclidDiv: return select(below_zero, floor_q + a.like(1), floor_q);
  }
  return {};
}

Term right_value(Operation op, Type type, Term a, Term b) {
  return is_float(type) ? float_division(op, type, a, b)
                        : integer_division(op, is_signed(type), a, b);
}

Term is_exceptional(Operation op, Type type, Term a, Term b) {
  if (is_float(type)) return Floats(type).is_zero(b);
  return is_signed(type) && !is_remainder(op) ? eq(b, 0) | is_min_by_minus_one(a, b) : eq(b, 0);
}

Term same_value(Type type, Term x, Term y) {
  if (!is_float(type)) return eq(x, y);
  const Floats floats(type);
  return eq(x, y) | (floats.is_nan(x) & floats.is_nan(y));
}

}  // namespace modcheck
