#pragma once

#include "oracle/formula/builder.h"

namespace modcheck {

/// An integer operation whose result has the width of its operands.
inline Term apply(Op op, Term x) { return x.builder().make(op, x.width(), {x}); }
inline Term apply(Op op, Term x, Term y) { return x.builder().make(op, x.width(), {x, y}); }

inline Term operator+(Term x, Term y) { return apply(Op::Add, x, y); }
inline Term operator-(Term x, Term y) { return apply(Op::Sub, x, y); }
inline Term operator*(Term x, Term y) { return apply(Op::Mul, x, y); }
inline Term operator&(Term x, Term y) { return apply(Op::And, x, y); }
inline Term operator|(Term x, Term y) { return apply(Op::Or, x, y); }
inline Term operator^(Term x, Term y) { return apply(Op::Xor, x, y); }
inline Term operator-(Term x) { return x.like(0) - x; }
inline Term operator~(Term x) { return x ^ x.like(-1); }

inline Term eq(Term x, Term y) { return x.builder().make(Op::Eq, 1, {x, y}); }
inline Term eq(Term x, const BigInt& y) { return eq(x, x.like(y)); }
inline Term ult(Term x, Term y) { return x.builder().make(Op::ULess, 1, {x, y}); }
inline Term slt(Term x, Term y) { return x.builder().make(Op::SLess, 1, {x, y}); }
inline Term less(Term x, Term y, bool has_sign) { return has_sign ? slt(x, y) : ult(x, y); }
inline Term negative(Term x) { return slt(x, x.like(0)); }

inline Term select(Term condition, Term x, Term y) {
  return x.builder().make(Op::Select, x.width(), {condition, x, y});
}

inline Term zext(Term x, int width) { return x.builder().make(Op::ZeroExtend, width, {x}); }
inline Term sext(Term x, int width) { return x.builder().make(Op::SignExtend, width, {x}); }
inline Term trunc(Term x, int width) { return x.builder().make(Op::Truncate, width, {x}); }

inline Term extend(Term x, int width, bool has_sign) {
  return has_sign ? sext(x, width) : zext(x, width);
}

/// Extends or truncates between two fixed widths.
inline Term resize(Term x, int width, bool has_sign = false) {
  return width < x.width() ? trunc(x, width) : extend(x, width, has_sign);
}

inline Term minimum(Term x, Term y, bool has_sign) { return select(less(y, x, has_sign), y, x); }
inline Term maximum(Term x, Term y, bool has_sign) { return select(less(x, y, has_sign), y, x); }
inline Term absolute(Term x) { return select(negative(x), -x, x); }

/// The pair whose signed quotient overflows.
inline Term is_min_by_minus_one(Term a, Term b) { return eq(a, two_to(a.width() - 1)) & eq(b, -1); }

/// True if a value, read as signed, is one that a narrower integer can hold.
inline Term fits(Term wide, int width, bool has_sign) {
  const BigInt lowest = has_sign ? BigInt(-two_to(width - 1)) : BigInt(0);
  return ~slt(wide, wide.like(lowest)) & slt(wide, wide.like(lowest + two_to(width)));
}

struct CheckedTerm {
  Term value;
  Term overflows;
};

/// Add, Sub or Mul, and whether the exact result is out of range.
inline CheckedTerm with_overflow(Op op, Term x, Term y, bool has_sign) {
  const Term exact = apply(op, extend(x, kUnbounded, has_sign), extend(y, kUnbounded, has_sign));
  return {trunc(exact, x.width()), ~fits(exact, x.width(), has_sign)};
}

/// `width` bits, from bit `low` up.
inline Term bit_field(Term x, int low, int width) {
  return trunc(apply(Op::LShr, x, x.like(low)), width);
}

inline Term concatenate(Term high, Term low) {
  const int width = high.width() + low.width();
  const Term wide = zext(high, width);
  return apply(Op::Shl, wide, wide.like(low.width())) + zext(low, width);
}

}  // namespace modcheck
