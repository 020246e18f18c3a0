#pragma once

#include "fuzz/check/spec.h"
#include "fuzz/corpus/toml_table.h"

namespace modcheck {

// A Request as a TOML table, in the manifest and in reproducers. The keys are the options of
// `check`. Paths in the file are relative to the file's folder; in memory, to the current one.

std::vector<std::string_view> spec_keys();
Request read_spec(const TomlTable& table);
std::string write_spec(const Request& spec, const std::filesystem::path& folder);

/// Applies `move` to each path among a compiler's flags.
using MovePath = std::function<std::string(const std::string& path, bool may_be_header)>;
std::vector<std::string> with_paths_moved(std::vector<std::string> flags, const MovePath& move);

/// A path that a file in `folder` names, as seen from the current folder.
std::string path_from(const std::filesystem::path& folder, const std::string& path);

/// The reverse. A path into the system, such as an installed header, stays absolute.
std::string path_for(const std::filesystem::path& folder, const std::string& path);

}  // namespace modcheck
