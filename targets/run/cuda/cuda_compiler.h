#pragma once

#include <filesystem>
#include <functional>

#include "targets/run/cuda/cuda_options.h"

namespace modcheck {

/// PTX or a cubin.
struct CudaImage {
  std::string code;
  /// The kernel's symbol.
  std::string entry;
  /// What made it, such as `nvcc 13.0`.
  std::string compiler;
};

struct CudaUnit {
  std::string text;
  /// In C++.
  std::string kernel;
  CudaOptions options;
};

/// An nvcc or an NVRTC that is installed.
struct CudaCompiler {
  using Compile = std::function<CudaImage(const CudaUnit&, const std::string& architecture)>;

  std::string name;
  /// Such as 12040.
  int version = 0;
  /// Both throw Unavailable with the compiler's own words.
  Compile to_ptx;
  /// Only NVRTC has it, which comes without ptxas.
  Compile to_cubin;
};

}  // namespace modcheck
