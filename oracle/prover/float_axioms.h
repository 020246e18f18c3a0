#pragma once

#include "oracle/formula/builder.h"

namespace modcheck {

/// One use of a float operation. `result` may be the real term, or a variable that stands for it.
struct FloatUse {
  Op op = Op::FAdd;
  Type type = Type::F32;
  std::vector<Term> operands;
  Term result;
};

/// What is always true of one use: its NaN, infinity, zero, sign and size rules.
Term float_axioms(const FloatUse& use);

/// What is always true of two uses together: related operands give related results.
Term float_congruence(const FloatUse& first, const FloatUse& second);

}  // namespace modcheck
