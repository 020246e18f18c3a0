#pragma once

#include "targets/source.h"

namespace modcheck {

// CUDA and OpenCL for the slim build. Only the driver compiles them, so there is no formula, and
// functions are found by the look of their signatures.
std::unique_ptr<Source> open_cuda_for_driver(const SourceRequest& request,
                                             const std::filesystem::path& folder);
std::unique_ptr<Source> open_opencl_for_driver(const SourceRequest& request,
                                               const std::filesystem::path& folder);

}  // namespace modcheck
