#pragma once

#include <atomic>
#include <filesystem>

#include "targets/process/child.h"

namespace modcheck {

/// A private temporary folder. It is removed with this object, or by a later run if the process
/// is killed.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// True if the file lies in one, and so lasts no longer than its run.
  static bool holds(const std::filesystem::path& file);

  const std::filesystem::path& path() const { return path_; }
  /// A new, empty folder inside this one.
  std::filesystem::path subfolder();

 private:
  std::filesystem::path path_;
  /// Locked for as long as the folder is in use.
  Descriptor lock_;
  std::atomic<int> subfolders_{0};
};

}  // namespace modcheck
