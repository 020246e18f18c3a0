#pragma once

#include <string>
#include <vector>

namespace modcheck {

/// How a CUDA file is to be compiled, whichever compiler does it. It travels as `Program::flags`.
struct CudaOptions {
  static CudaOptions from_flags(const std::vector<std::string>& flags);
  std::vector<std::string> to_flags() const;

  /// Those that may run, such as `80`, `90a` or `native`. Empty if the user named none.
  std::vector<std::string> architectures;
  /// All that the user builds for, each of which is a target of its own.
  std::vector<std::string> variants;
  /// `-D`, `-U`, `-I`, `-isystem` and `-iquote`, each with its value in the same word.
  std::vector<std::string> for_preprocessor;
  /// The standard and the modes of arithmetic, which nvcc and NVRTC spell alike.
  std::vector<std::string> for_both;
  std::vector<std::string> for_nvcc;
  std::vector<std::string> for_host;
};

}  // namespace modcheck
