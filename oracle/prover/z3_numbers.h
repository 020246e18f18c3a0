#pragma once

#include <z3++.h>

#include "oracle/formula/formula.h"

namespace modcheck {

inline z3::expr z3_integer(z3::context& context, const BigInt& value) {
  return context.int_val(value.get_str().c_str());
}

/// The value that a model gives to an integer or a bit-vector.
inline BigInt value_in(const z3::model& model, const z3::expr& term) {
  return BigInt(Z3_get_numeral_string(term.ctx(), model.eval(term, true)));
}

}  // namespace modcheck
