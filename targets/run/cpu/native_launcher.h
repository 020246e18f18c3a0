#pragma once

#include <memory>

#include "targets/run/cpu/native_abi.h"
#include "targets/run/launcher.h"

namespace modcheck {

struct NativeKernel {
  NativeThread* thread = nullptr;
  bool has_barriers = false;
  /// It asks `kBufferHook` before each access.
  bool is_checked = false;
};

/// Runs a kernel's threads on this processor, one after another.
std::unique_ptr<Launcher> open_native_launcher(NativeKernel kernel, Device device);

}  // namespace modcheck
