#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/contract.h"
#include "oracle/formula/precision.h"

namespace modcheck {

struct Device;

/// Whose rules a source is written to.
enum class Platform : uint8_t {
  Cpu,
  /// CUDA or HIP.
  Gpu,
  OpenCl,
  Vulkan,
  VulkanMaintenance8,
};

/// What a platform promises.
struct Promises {
  std::string_view title;
  /// A bad integer division or conversion gives some value, and does no harm until that is used.
  bool bad_arithmetic_has_a_value = false;
  /// A failed assertion ends the process in an orderly way.
  bool can_abort = false;
  bool defines_negative_remainders = true;
  /// A barrier is undefined unless every thread of the block comes to it.
  bool needs_whole_barriers = false;
  /// In one dimension of a launch.
  uint32_t most_blocks = INT32_MAX;
  uint64_t most_buffer_bytes = uint64_t{1} << 43;
  /// It calls blocks workgroups, and has names like `gl_NumWorkGroups`.
  bool has_shader_names = false;
};

const Promises& promises_of(Platform platform);

/// The platform that `--env` selects for SPIR-V.
constexpr Platform platform_of(Env env) {
  return env == Env::Vulkan ? Platform::Vulkan : Platform::VulkanMaintenance8;
}

/// How far a device's floats may stray under these build options. Empty where no rules say.
std::optional<PrecisionRules> precision_of(Platform platform, const std::vector<std::string>& flags,
                                           const std::optional<Device>& device);

}  // namespace modcheck
