#pragma once

#include <filesystem>

namespace modcheck {

/// Writes the PTX that LLVM makes of a module. False if the module is for another processor, does
/// not compile, or needs a library.
bool write_ptx(const std::filesystem::path& ir, const std::filesystem::path& ptx);

}  // namespace modcheck
