#pragma once

#include "targets/front/spirv/kernel_binding.h"
#include "targets/target.h"

namespace modcheck {

constexpr uint32_t kMostElements = 1 << 18;

/// One way to dispatch a kernel.
struct SampleLaunch {
  /// The length of the buffers, and the value of each integer constant that was not given.
  uint32_t size = 0;
  /// Rounded up to whole groups.
  uint32_t invocations = 0;
  /// One constant with another value.
  std::optional<std::pair<std::string, Bits>> changed;
};

/// What a kernel does under one launch.
struct KernelRun {
  struct Setting {
    Type type = Type::U32;
    Bits value = 0;
    bool is_given = false;
  };

  /// With its dispatch, and with a formula that holds for every element.
  Target target;
  /// Completes "it ...", if the kernel is not elementwise. There is then no formula.
  std::string obstacle;
  /// One more than the last element that is written, and than the last invocation that writes.
  uint32_t extent = 0;
  uint32_t busy_invocations = 0;
  /// The push and uniform constants that it reads.
  std::map<std::string, Setting> settings;
  std::map<std::string, std::string> specialisations;
  bool reads_length = false;
};

/// Throws InputError if the request does not suit the kernel.
KernelRun run_kernel(const SpirvModule& module, const EntryPoint& entry,
                     const SourceRequest& request, Env env, const SampleLaunch& launch,
                     Target target);

}  // namespace modcheck
