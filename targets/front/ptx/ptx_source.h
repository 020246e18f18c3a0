#pragma once

#include "targets/front/llvm/ir_source.h"
#include "targets/front/ptx/ptx_module.h"

namespace modcheck {

/// A `.ptx` file.
std::unique_ptr<Source> open_ptx(const SourceRequest& request, const std::filesystem::path& folder);

/// PTX that a compiler wrote for the user's source. `ir` has all but its files.
std::unique_ptr<Source> open_compiled_ptx(const SourceRequest& request,
                                          const std::filesystem::path& ptx, const PtxOrigin& origin,
                                          LoweredIr ir, const std::filesystem::path& folder);

}  // namespace modcheck
