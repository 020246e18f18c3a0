#pragma once

#include "fuzz/request/options.h"

namespace modcheck {

// Paths in a file are relative to its folder. In memory, they are relative to the current one.

/// A file or folder that an option names.
struct NamedPath {
  std::string text;
  /// Where there is no such file, it names a header on the search path, as in `-include cmath`.
  bool may_be_header = false;
  /// The first release stored paths in this spelling as they were typed.
  bool was_stored_as_typed = false;
};

using MovePath = std::function<std::string(const NamedPath&)>;

/// Applies `move` to each path among an option's words.
Words with_paths_moved(const Option& option, Words words, const MovePath& move);

/// A path that a file in `folder` names, as seen from the current folder.
std::string path_from(const std::filesystem::path& folder, const std::string& path);

/// The reverse. A path into the system, such as an installed header, stays absolute.
std::string path_for(const std::filesystem::path& folder, const std::string& path);

}  // namespace modcheck
