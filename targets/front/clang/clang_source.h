#pragma once

#include "targets/front/clang/dialect.h"
#include "targets/source.h"

namespace modcheck {

/// A source that Clang compiles in the first of these dialects that takes it. Where the user names
/// no C++ standard, the last is also tried as C++20. Throws InputError.
std::unique_ptr<Source> open_dialects(std::vector<Dialect> dialects, const SourceRequest& request,
                                      const std::filesystem::path& folder);

}  // namespace modcheck
