#pragma once

#include <llvm/IR/DIBuilder.h>

#include <functional>

#include "oracle/site.h"
#include "targets/front/ptx/ptx_syntax.h"

namespace modcheck {

/// Where in the user's source each piece of PTX comes from. Without `.loc`, that is the PTX itself.
class PtxLocations {
 public:
  /// Code from a file that `is_library` accepts is placed where it was called.
  PtxLocations(const PtxFile& file, const std::function<bool(const std::string&)>& is_library);

  Location of(const PtxFunction& function) const;
  /// Empty for a library's code that was not inlined.
  std::optional<Location> of(const PtxOperation& operation) const;

 private:
  std::string path_;
  /// For each of the file's places.
  std::vector<std::optional<Location>> resolved_;
};

/// Writes locations into a module as its debug information.
class DebugLines {
 public:
  explicit DebugLines(llvm::Module& module);

  /// Later locations are in this function.
  void start(llvm::Function& function, const Location& location);
  llvm::DebugLoc at(const Location& location);
  void finish() { builder_.finalize(); }

 private:
  llvm::DIBuilder builder_;
  llvm::DISubprogram* function_ = nullptr;
};

}  // namespace modcheck
