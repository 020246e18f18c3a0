#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace modcheck {

/// Throws InputError if the file cannot be read, or is larger than 64 MiB.
std::string read_file(const std::filesystem::path& path);

/// Throws InputError unless `read_file` would take the file.
void require_readable(const std::filesystem::path& path);

/// A file that is on disk also survives a loss of power.
enum class Durability : uint8_t { InCache, OnDisk };

/// Creates the folders above `path`. Readers see the old contents or the new, never a part, even
/// if the process is killed or the disk is full. Throws InputError on failure.
void write_file(const std::filesystem::path& path, std::string_view contents,
                Durability durability = Durability::InCache);

/// Removes what `write_file` left under a folder when its process was killed.
void remove_partial_files(const std::filesystem::path& folder);

/// The files under a folder, in the order of their names. Empty if there is no such folder.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder);

/// True for a path into the system, such as an installed header.
bool is_installed(const std::filesystem::path& path);

/// True for the name of an object file or of a library.
bool is_library(const std::filesystem::path& path);

}  // namespace modcheck
