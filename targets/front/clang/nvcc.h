#pragma once

#include <mutex>

#include "targets/front/clang/conditions.h"
#include "targets/front/device/cuda_flags.h"

namespace modcheck {

/// What nvcc makes of the user's flags, by its own account where it is installed.
class Nvcc {
 public:
  explicit Nvcc(CudaFlags flags) : flags_(std::move(flags)) {}

  /// Such as `80` and `90a`. Without a GPU, `native` may be any that nvcc knows.
  std::vector<std::string> architectures();
  /// nvcc's own device pass if there is one, and then an imitation of it. `standard` is the
  /// default, and `stand_ins` find modcheck's imitation of the headers.
  std::vector<RealCompiler> preprocessors(const std::string& architecture, const Flags& standard,
                                          const Flags& stand_ins);

 private:
  struct Pass {
    std::string architecture;
    /// The host's preprocessor with nvcc's macros and headers, and none of the user's.
    Flags command;
  };
  /// Empty if nvcc is missing, or rejects the flags.
  const std::vector<Pass>& passes();

  CudaFlags flags_;
  std::once_flag asked_;
  std::vector<Pass> passes_;
  std::string program_;
};

}  // namespace modcheck
