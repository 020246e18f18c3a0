#pragma once

#include "targets/source.h"

namespace modcheck {

/// A CUDA file of device functions, with or without the toolkit's headers.
std::unique_ptr<Source> open_cuda(const SourceRequest& request,
                                  const std::filesystem::path& folder);

}  // namespace modcheck
