#pragma once

#include <set>
#include <string>

namespace modcheck {

/// What a build read, as its compiler lists it. No path is one of modcheck's own scratch files.
struct Dependencies {
  /// Sources, headers, files of flags, libraries, and the compiler itself.
  std::set<std::string> files;
  /// Where the compiler looked for headers, whether or not the folder exists. A new file there
  /// could be found in place of one of `files`.
  std::set<std::string> search_folders;
  /// False if something that is not listed could change the result, so that it cannot be cached.
  bool is_complete = true;

  void add(const Dependencies& other) {
    files.insert(other.files.begin(), other.files.end());
    search_folders.insert(other.search_folders.begin(), other.search_folders.end());
    is_complete = is_complete && other.is_complete;
  }
};

}  // namespace modcheck
