#include "targets/platform.h"

#include <fmt/format.h>

#include <array>

#include "targets/run/runner.h"

namespace modcheck {

const Promises& promises_of(Platform platform) {
  // The least `maxComputeWorkGroupCount`, and the most that `maxStorageBufferRange` can say.
  const auto vulkan = [](bool has_maintenance8) {
    return Promises{.title = "Vulkan",
                    .defines_negative_remainders = has_maintenance8,
                    .needs_whole_barriers = true,
                    .most_blocks = UINT16_MAX,
                    .most_buffer_bytes = UINT32_MAX,
                    .has_shader_names = true};
  };
  static const std::array kAll{
      Promises{.title = "the CPU", .can_abort = true}, Promises{.title = "CUDA or HIP"},
      Promises{.title = "OpenCL", .bad_arithmetic_has_a_value = true, .needs_whole_barriers = true},
      vulkan(false), vulkan(true)};
  return kAll[static_cast<size_t>(platform)];
}

std::optional<PrecisionRules> precision_of(Platform platform, const std::vector<std::string>& flags,
                                           const std::optional<Device>& device) {
  if (platform >= Platform::Vulkan) return PrecisionRules::vulkan();
  if (platform != Platform::OpenCl) return std::nullopt;
  PrecisionRules rules = PrecisionRules::opencl(flags);
  for (const Type type : {Type::F16, Type::F32, Type::F64}) {
    if (!device || !device->has(fmt::format("{} subnormals", name(type))))
      rules.flushed.push_back(type);
  }
  return rules;
}

}  // namespace modcheck
