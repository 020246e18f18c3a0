#pragma once

#include "targets/run/cuda/card.h"
#include "targets/run/cuda/cuda_compiler.h"
#include "targets/run/runner.h"

namespace modcheck {

/// Calls `build` once among all of a run's workers, and keeps the image, or the Unavailable that it
/// threw, beside the artefact. Nothing is kept outside a scratch folder, where it could go stale.
CudaImage cached_image(const Program& program, const Card& card,
                       const std::function<CudaImage()>& build);

}  // namespace modcheck
