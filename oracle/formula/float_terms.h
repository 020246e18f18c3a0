#pragma once

#include "oracle/formula/terms.h"
#include "oracle/value.h"

namespace modcheck {

/// Operations on terms that hold the bits of one float type.
class Floats {
 public:
  explicit Floats(Type type) : type_(type) {}

  /// An operation whose operands and result all have this type.
  Term apply(Op op, const std::vector<Term>& operands) const {
    return operands[0].builder().make(op, width(type_), operands, type_, type_);
  }
  Term constant(Builder& builder, double value) const {
    return builder.constant(width(type_), from_double(type_, value));
  }

  Term add(Term x, Term y) const { return apply(Op::FAdd, {x, y}); }
  Term sub(Term x, Term y) const { return add(x, negate(y)); }
  Term mul(Term x, Term y) const { return apply(Op::FMul, {x, y}); }
  Term div(Term x, Term y) const { return apply(Op::FDiv, {x, y}); }

  Term negate(Term x) const { return x ^ x.like(sign_bit(type_)); }
  Term abs(Term x) const { return x & x.like(sign_bit(type_) - 1); }
  Term copy_sign(Term x, Term sign) const { return abs(x) | (sign & x.like(sign_bit(type_))); }

  Term equal(Term x, Term y) const { return x.builder().make(Op::FEq, 1, {x, y}, type_); }
  Term less(Term x, Term y) const { return x.builder().make(Op::FLess, 1, {x, y}, type_); }
  Term is_zero(Term x) const { return eq(abs(x), 0); }
  Term is_nan(Term x) const { return ult(x.like(infinity(type_)), abs(x)); }
  Term is_infinite(Term x) const { return eq(abs(x), infinity(type_)); }
  Term is_finite(Term x) const { return ult(abs(x), x.like(infinity(type_))); }
  Term is_subnormal(Term x) const {
    return ult(abs(x), x.like(smallest_normal(type_))) & ~is_zero(x);
  }

  Term convert(Term x, Type to) const {
    return x.builder().make(Op::FConvert, width(to), {x}, type_, to);
  }
  Term from_integer(Term x, bool has_sign) const {
    return apply(has_sign ? Op::FromSigned : Op::FromUnsigned, {x});
  }
  Term to_integer(Term x, int bit_width, bool has_sign) const {
    return x.builder().make(has_sign ? Op::ToSigned : Op::ToUnsigned, bit_width, {x}, type_);
  }

 private:
  Type type_;
};

}  // namespace modcheck
