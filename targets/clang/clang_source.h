#pragma once

#include "targets/clang/dialect.h"
#include "targets/source.h"

namespace modcheck {

// The languages that Clang compiles. `open_cxx` also takes an expression.
std::unique_ptr<Source> open_c(const SourceRequest& request, const std::filesystem::path& folder);
std::unique_ptr<Source> open_cxx(const SourceRequest& request, const std::filesystem::path& folder);
std::unique_ptr<Source> open_dialect(Dialect dialect, const SourceRequest& request,
                                     const std::filesystem::path& folder);
std::unique_ptr<Source> open_hip(const SourceRequest& request, const std::filesystem::path& folder);
std::unique_ptr<Source> open_opencl_source(const SourceRequest& request,
                                           const std::filesystem::path& folder);

}  // namespace modcheck
