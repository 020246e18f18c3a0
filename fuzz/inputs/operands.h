#pragma once

#include <tuple>
#include <vector>

#include "fuzz/plan.h"

namespace modcheck {

/// Lower is simpler to read: fewer bits or digits, then a smaller divisor, then positive.
using Complexity = std::tuple<int, Bits, Bits, int>;
Complexity complexity(Type type, Pair pair);

/// The boundary values of a type, simplest first.
std::vector<Bits> boundary_values(Type type);

/// The constants of the target's formula and of the contract's conditions, with their neighbours.
std::vector<Bits> dictionary(const Plan& plan);

}  // namespace modcheck
