#pragma once

#include "targets/source.h"

namespace modcheck {

/// A `.py` file. If it has `@triton.jit` functions, there is a variant for each set of constexprs
/// that the one which is meant is compiled with. Any other is plain Python.
std::vector<Variant> open_triton_or_python(const SourceRequest& request,
                                           const std::filesystem::path& folder,
                                           const RunOnDevice& run_on_device);

}  // namespace modcheck
