#pragma once

#include "targets/run/cuda/card.h"
#include "targets/run/cuda/cuda_compiler.h"
#include "targets/run/runner.h"

namespace modcheck {

/// What the card loads, from the first compiler that fits it and its driver. The artefact is a
/// `.ptx` file whose entry is a symbol, or a CUDA file whose entry is C++.
///
/// Throws Unavailable, with the remedy. Throws EnvironmentLacking where the card cannot run this
/// variant but runs another of the user's.
CudaImage cuda_image(const Program& program, const Card& card);

}  // namespace modcheck
