#pragma once

#include <clang/Basic/SourceManager.h>

#include <string>
#include <vector>

namespace modcheck::plugin {

/// Tells the user's code, third-party libraries included, from the platform's own headers. Those
/// are written for whichever compiler reads them, and are trusted to mean the same under each.
class Ownership {
 public:
  Ownership(const clang::SourceManager& sources, std::vector<std::string> platform_folders)
      : sources_(sources), platform_folders_(std::move(platform_folders)) {}

  /// For a header that user's code includes under `name`.
  bool is_platform_header(llvm::StringRef name, llvm::StringRef path, bool in_system_folder) const;
  /// Called as each file is entered.
  void mark_users(clang::FileID file) { users_.insert(file); }
  bool is_users(clang::SourceLocation place) const {
    return place.isValid() && users_.contains(sources_.getFileID(sources_.getExpansionLoc(place)));
  }

 private:
  const clang::SourceManager& sources_;
  std::vector<std::string> platform_folders_;
  llvm::DenseSet<clang::FileID> users_;
};

}  // namespace modcheck::plugin
