#include "targets/run/vulkan/vulkan_launcher.h"

#include <cstring>
#include <utility>

#include "targets/run/argument_bytes.h"
#include "targets/run/vulkan/vulkan_pipeline.h"

namespace modcheck {
namespace {

/// The host and the device share each buffer, so nothing is sent or fetched.
class VulkanLauncher : public Launcher {
 public:
  VulkanLauncher(const Program& program, const Contract& contract)
      : interface_(program.interface),
        device_(program, contract),
        pipeline_(device_, program),
        buffers_(interface_.arguments.size()) {}

  Device device() const override { return device_.description(); }

  std::byte* array(uint32_t parameter, uint64_t bytes) override {
    const Parameter& place = interface_.parameters.at(parameter);
    return reserve(place.argument, place.offset + bytes).memory + place.offset;
  }

  std::optional<Stop> launch(const Launch& launch, const RunLimits& limits) override {
    if (!is_within_limits(launch)) return Stop{};
    const std::vector<std::vector<std::byte>> bytes = argument_bytes(interface_, launch);
    std::vector<std::byte> push_constants;
    for (uint32_t i = 0; i < bytes.size(); ++i) {
      if (interface_.arguments[i].form == Argument::Form::Value) {
        push_constants = bytes[i];
      } else if (const std::optional<uint64_t> range = range_of(i, launch)) {
        pipeline_.bind(interface_.arguments[i], reserve(i, *range).handle, *range);
      } else {
        return Stop{};
      }
    }
    for (const Parameter& number : interface_.parameters) {
      std::byte* buffer = buffers_[number.argument].memory;
      if (!number.is_array && buffer != nullptr)
        std::memcpy(buffer + number.offset, &bytes[number.argument][number.offset],
                    byte_size(number.type));
    }
    pipeline_.submit(launch.grid, std::move(push_constants));
    limits.meanwhile();
    require_vulkan(VK(vkQueueWaitIdle)(device_.queue()), "running the shader");
    return std::nullopt;
  }

 private:
  /// What an array that is not listed has.
  static constexpr uint64_t kSmallArray = 16;

  const VulkanDevice::Buffer& reserve(uint32_t argument, uint64_t bytes) {
    VulkanDevice::Buffer& buffer = buffers_.at(argument);
    const uint64_t room =
        std::max({bytes, uint64_t{interface_.arguments[argument].size}, kSmallArray});
    if (buffer.size < room) {
      device_.destroy(std::exchange(buffer, {}));
      buffer = device_.create_buffer(std::bit_ceil(room));
      std::memset(buffer.memory, 0, buffer.size);
    }
    return buffer;
  }

  bool is_within_limits(const Launch& launch) const {
    const VkPhysicalDeviceLimits& most = device_.limits();
    uint64_t invocations = 1;
    for (size_t i = 0; i < launch.grid.size(); ++i) {
      if (launch.grid[i] > most.maxComputeWorkGroupCount[i] ||
          launch.block[i] > most.maxComputeWorkGroupSize[i])
        return false;
      invocations *= launch.block[i];
    }
    return invocations <= most.maxComputeWorkGroupInvocations;
  }

  /// The bytes of a buffer that the shader sees, from which it takes `.length()`. Empty if no
  /// descriptor can have that range.
  std::optional<uint64_t> range_of(uint32_t index, const Launch& launch) const {
    const Argument& argument = interface_.arguments[index];
    uint64_t range = argument.size;
    for (uint32_t i = 0; i < interface_.parameters.size(); ++i) {
      const Parameter& array = interface_.parameters[i];
      if (!array.is_array || array.argument != index) continue;
      const auto used = std::ranges::find(launch.arrays, i, &Launch::Array::parameter);
      range =
          std::max(range, array.offset + (used == launch.arrays.end() ? kSmallArray : used->bytes));
      if (range == 0 && byte_size(array.type) == 1) return std::nullopt;
    }
    const VkPhysicalDeviceLimits& most = device_.limits();
    const bool is_uniform = argument.form == Argument::Form::Uniform;
    if (range > (is_uniform ? most.maxUniformBufferRange : most.maxStorageBufferRange))
      return std::nullopt;
    // No range may be empty. One byte holds no wider element, so the length is still 0.
    return std::max<uint64_t>(range, 1);
  }

  KernelInterface interface_;
  VulkanDevice device_;
  VulkanPipeline pipeline_;
  /// By argument.
  std::vector<VulkanDevice::Buffer> buffers_;
};

}  // namespace

std::unique_ptr<Launcher> vulkan_launcher(const Program& program, const Contract& contract) {
  return std::make_unique<VulkanLauncher>(program, contract);
}

std::vector<Device> vulkan_devices() { return VulkanDevice::list(); }

}  // namespace modcheck
