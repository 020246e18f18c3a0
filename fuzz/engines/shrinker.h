#pragma once

#include "fuzz/examiner.h"

namespace modcheck {

/// The simplest failure with the same cause that a greedy search reaches, replayed on its own.
/// Empty if not even the given one fails on its own.
std::optional<Failure> shrink(Examiner& examiner, const Failure& failure);

}  // namespace modcheck
