#pragma once

#include <chrono>
#include <unordered_map>

#include "targets/dependencies.h"

namespace modcheck {

/// What files hold. Each is read once, however many targets depend on it.
class FileStates {
 public:
  /// A digest, or nothing where there is no such file. Throws Unavailable if the file was changed
  /// after this object was made, since a build may then have seen other contents.
  const std::string& contents(const std::string& path);

  /// Changes when one of the files does, or when one appears that could be found in its place.
  /// Throws as `contents` does.
  std::string state_of(const Dependencies& inputs);

  /// True if a file of the project asks whether another exists, which no compiler's list shows.
  static bool probes_for_files(const Dependencies& inputs);

  /// Forgets what was read, which may have changed since.
  void clear();

 private:
  using Names = std::set<std::string, std::less<>>;

  const Names& names_in(const std::string& folder);

  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  std::unordered_map<std::string, std::string> contents_;
  std::unordered_map<std::string, Names> names_;
};

}  // namespace modcheck
