#pragma once

#include <map>
#include <string>
#include <vector>

namespace modcheck {

/// The user's flags for CUDA, which may be nvcc's or Clang's, sorted by what they act on.
struct CudaFlags {
  /// Such as `80`, `90a`, `native` or `all`.
  std::vector<std::string> architectures;
  /// The same, but it stays whole where `architectures` is narrowed to one variant.
  std::vector<std::string> variants;
  bool is_fast = false;
  bool flushes = false;
  bool divides_precisely = true;
  bool fuses = true;
  /// What was said outright of `ftz`, `prec-div`, `prec-sqrt` and `fmad`.
  std::map<std::string, bool> modes;
  /// Macros, headers and the standard, as GCC and Clang spell them.
  std::vector<std::string> for_preprocessor;
  /// nvcc's own that may define a macro.
  std::vector<std::string> for_nvcc;
  /// nvcc gives them to the host's compiler, whose preprocessor also reads the device code.
  std::vector<std::string> for_host;
  /// Those that nvcc does not have.
  std::vector<std::string> for_clang;
  /// One of them shows that Clang builds the code.
  bool is_for_clang = false;
  /// Files of options that were read.
  std::vector<std::string> files;
};

/// Also reads NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS, as nvcc does. Throws InputError.
CudaFlags read_cuda_flags(const std::vector<std::string>& flags);

}  // namespace modcheck
