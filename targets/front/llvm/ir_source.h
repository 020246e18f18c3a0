#pragma once

#include "targets/source.h"

namespace modcheck {

/// A `.ll` or `.bc` file.
std::unique_ptr<Source> open_ir(const SourceRequest& request, const std::filesystem::path& folder);

/// LLVM IR that was lowered from the user's source, and what it does not show of that.
struct LoweredIr {
  Language language = Language::Llvm;
  std::filesystem::path file;
  Dependencies dependencies;
  std::vector<std::string> assumes;
  /// As in `IrRequest`.
  std::function<bool(const Location&)> needs_positive_divisor;
  /// The code to launch on an NVIDIA GPU, and the dynamic shared memory that it needs.
  std::filesystem::path ptx;
  uint32_t shared_bytes = 0;
  /// Kernels that the source says more of. The `id` of each is its name in the IR.
  std::vector<Function> kernels;
};

std::unique_ptr<Source> open_lowered_ir(const SourceRequest& request, LoweredIr lowered);

}  // namespace modcheck
