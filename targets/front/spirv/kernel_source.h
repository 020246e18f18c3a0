#pragma once

#include "targets/source.h"

namespace modcheck {

/// A `.comp`, `.hlsl`, `.spv` or `.spvasm` elementwise kernel. Its functions are its entry points.
std::unique_ptr<Source> open_kernel(const SourceRequest& request,
                                    const std::filesystem::path& folder);

}  // namespace modcheck
