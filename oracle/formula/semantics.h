#pragma once

#include <cstddef>

#include "oracle/formula/formula.h"

namespace modcheck {

/// Computes one operation for `count` points. `Lane` is uint64_t, unsigned __int128 or BigInt, and
/// `operand_width` is the width of the node's first operand.
template <class Lane>
void compute(const Node& node, int operand_width, const std::array<const Lane*, 3>& operands,
             Lane* out, size_t count);

}  // namespace modcheck
