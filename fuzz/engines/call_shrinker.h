#pragma once

#include "fuzz/examiner.h"

namespace modcheck {

/// `shrink` for an array target. It simplifies the layout, the length and the other elements too.
std::optional<Failure> shrink_call(Examiner& examiner, const Failure& failure);

}  // namespace modcheck
