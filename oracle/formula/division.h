#pragma once

#include "oracle/formula/builder.h"
#include "oracle/operation.h"

namespace modcheck {

/// An operation on integers of any width, unbounded ones included. A zero divisor gives 0.
Term integer_division(Operation op, bool has_sign, Term a, Term b);

/// `reference` as a formula.
Term right_value(Operation op, Type type, Term a, Term b);

/// `is_exceptional` as a formula.
Term is_exceptional(Operation op, Type type, Term a, Term b);

/// `same_value` as a formula.
Term same_value(Type type, Term x, Term y);

}  // namespace modcheck
