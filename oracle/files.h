#pragma once

#include <filesystem>
#include <string>

namespace modcheck {

/// Throws InputError if the file cannot be read, or is larger than 64 MiB.
std::string read_file(const std::filesystem::path& path);

/// Throws InputError unless `read_file` would take the file.
void require_readable(const std::filesystem::path& path);

/// Creates the folders above `path`. Readers see the old contents or the new, never a part, even
/// if the process is killed or the disk is full. Throws InputError on failure.
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace modcheck
