#pragma once

#include "targets/source.h"

namespace modcheck {

/// Parses `unit` without function bodies, and lists the functions that `request.path` declares. If
/// none of them is `request.function`, those of that name in its headers are added. Empty if the
/// source has an error.
std::optional<std::vector<Function>> list_declarations(const std::filesystem::path& unit,
                                                       const std::vector<std::string>& flags,
                                                       const SourceRequest& request);

}  // namespace modcheck
