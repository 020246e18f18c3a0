#pragma once

#include "targets/run/cuda/cuda_compiler.h"

namespace modcheck {

/// Those of the toolkits, and then those that the loader finds.
std::vector<CudaCompiler> nvrtc_compilers();

}  // namespace modcheck
