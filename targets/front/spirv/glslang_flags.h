#pragma once

#include <string>
#include <vector>

namespace modcheck {

/// The user's flags for glslang, sorted by what they do. Those that only say where the output goes,
/// what is printed and what a debugger is told are left out.
struct GlslangFlags {
  /// Throws InputError for a flag that is not known to leave the module's meaning to SPIR-V.
  explicit GlslangFlags(const std::vector<std::string>& flags);

  std::vector<std::string> all;
  /// Without those that strip names, inline functions or rename the entry point.
  std::vector<std::string> keeping_functions;
  std::vector<std::string> include_folders;
  bool optimises = false;
  /// What `--glsl-version` puts in place of the file's own, if anything.
  std::string version;
};

}  // namespace modcheck
