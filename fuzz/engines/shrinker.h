#pragma once

#include "fuzz/examiner.h"

namespace modcheck {

/// Pairs that are a step simpler, simplest first. `boundaries` are the type's boundary values.
std::vector<Pair> simpler_pairs(const Contract& contract, Pair pair,
                                const std::vector<Bits>& boundaries);

/// The simplest failure with the same cause that a greedy search reaches, replayed on its own.
/// Empty if not even the given one fails on its own.
std::optional<Failure> shrink(Examiner& examiner, const Failure& failure);

}  // namespace modcheck
