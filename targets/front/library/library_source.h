#pragma once

#include "targets/source.h"

namespace modcheck {

/// A shared library. It is a black box: it has no formula, and no checks for undefined behaviour.
std::unique_ptr<Source> open_library(const SourceRequest& request,
                                     const std::filesystem::path& folder);

}  // namespace modcheck
