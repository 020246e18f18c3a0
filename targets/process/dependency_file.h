#pragma once

#include <filesystem>
#include <vector>

#include "targets/dependencies.h"

namespace modcheck {

/// What the first rule in a file of Make's form needs.
std::vector<std::string> read_prerequisites(const std::filesystem::path& list);

/// The same, apart from the files under `scratch`.
Dependencies files_read(const std::filesystem::path& list, const std::filesystem::path& scratch);

}  // namespace modcheck
