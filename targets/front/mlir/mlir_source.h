#pragma once

#include "targets/source.h"

namespace modcheck {

/// A `.mlir` file, lowered to LLVM IR by MLIR's own tools.
std::unique_ptr<Source> open_mlir(const SourceRequest& request,
                                  const std::filesystem::path& folder);

}  // namespace modcheck
