#pragma once

#include "targets/source.h"

namespace modcheck {

/// A `.ll` or `.bc` file.
std::unique_ptr<Source> open_ir(const SourceRequest& request, const std::filesystem::path& folder);

/// LLVM IR in `file` that was lowered from the user's source in `language`.
std::unique_ptr<Source> open_lowered_ir(const SourceRequest& request, Language language,
                                        std::filesystem::path file, Dependencies dependencies);

}  // namespace modcheck
