#pragma once

#include "targets/source.h"

namespace modcheck {

/// A file in C, C++, CUDA, HIP or OpenCL, or an expression. A header has a variant for each
/// language in which it compiles, unless `--lang`, a flag or `--compiler` names one.
std::vector<Variant> open_c_like(const SourceRequest& request, const std::filesystem::path& folder,
                                 const RunOnDevice& run_on_device);

}  // namespace modcheck
