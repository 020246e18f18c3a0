#pragma once

#include <functional>

#include "oracle/prover/linear_arithmetic.h"

namespace modcheck {

/// Tells whether a claim follows from what is known. It may say no to one that does.
using Implied = std::function<bool(const z3::expr& claim)>;

/// Linear facts that need products to associate and distribute, as `x // a // b == x // (a*b)`
/// does. Each dividend is rewritten as q*b + r, products are multiplied out, and each monomial
/// becomes a variable. Empty if the problem is too large for that.
z3::expr_vector algebraic_facts(const LinearArithmetic& arithmetic, const Implied& implied);

}  // namespace modcheck
