#pragma once

#include "targets/source.h"

namespace modcheck {

/// A `.glsl` file of functions. Each is wrapped in a compute shader and compiled to SPIR-V.
std::unique_ptr<Source> open_glsl(const SourceRequest& request,
                                  const std::filesystem::path& folder);

}  // namespace modcheck
