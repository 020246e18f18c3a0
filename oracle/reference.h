#pragma once

#include "oracle/operation.h"

namespace modcheck {

/// True for a zero divisor and for the quotient INT_MIN / -1, which have no right value.
bool is_exceptional(Operation op, Type type, Pair pair);

/// CPython's value, or NumPy's at an exceptional pair. Every faster path is tested against this.
Bits reference(Operation op, Type type, Pair pair);

}  // namespace modcheck
