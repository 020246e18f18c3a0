#pragma once

#include "targets/run/cuda/cuda_compiler.h"

namespace modcheck {

/// In the order of preference.
std::vector<CudaCompiler> nvcc_compilers();

}  // namespace modcheck
