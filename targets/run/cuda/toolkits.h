#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace modcheck {

/// $CUDA_PATH and $CUDA_HOME, or where neither is set, the usual folders of CUDA toolkits.
std::vector<std::filesystem::path> toolkit_roots();

struct ToolkitProgram {
  std::filesystem::path path;
  /// Such as 12040.
  int version = 0;
};

/// Each release of nvcc or ptxas that starts: the one on PATH, and then those of the toolkits.
std::vector<ToolkitProgram> toolkit_programs(const std::string& name);

}  // namespace modcheck
