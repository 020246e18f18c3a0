#pragma once

#include <llvm/IR/InstrTypes.h>

#include "oracle/formula/terms.h"

namespace modcheck {

/// The scalars of an LLVM value, in memory order.
using Lanes = std::vector<Term>;

// The meaning of the instructions and calls that only compute. Both functions take the operands'
// values, and throw Unmodelled for anything that they do not know.

/// Arithmetic, comparisons, casts and `select`.
Lanes lift_operation(const llvm::Instruction& instruction, const std::vector<Lanes>& operands);

/// A call to an intrinsic, or to a function of the C library.
Lanes lift_known_call(const llvm::CallBase& call, const std::vector<Lanes>& operands);

// What the two share.

int scalar_width(const llvm::Type* type);
Type required_float_type(const llvm::Type* type);
Lanes split_bits(Term bits, const llvm::Type* type);
Term join_bits(const Lanes& lanes);

/// Marks a float result as loose if flags, metadata or the function's modes let it vary.
Term loosen_if_allowed(const llvm::Instruction& instruction, Term result);

/// Applies `compute` to each lane. A scalar operand serves every lane.
template <class Compute>
Lanes for_each_lane(const std::vector<Lanes>& operands, Compute compute) {
  size_t count = 0;
  for (const Lanes& operand : operands) count = std::max(count, operand.size());
  Lanes result;
  for (size_t i = 0; i < count; ++i) {
    std::vector<Term> scalars;
    scalars.reserve(operands.size());
    for (const Lanes& operand : operands) scalars.push_back(operand[operand.size() == 1 ? 0 : i]);
    result.push_back(compute(scalars));
  }
  return result;
}

}  // namespace modcheck
