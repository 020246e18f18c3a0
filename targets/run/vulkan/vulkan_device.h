#pragma once

#include <vulkan/vulkan.h>

#include "targets/process/shared_library.h"
#include "targets/run/runner.h"

namespace modcheck {

const SharedLibrary& vulkan_loader();

#define VK(function) MODCHECK_LOADED(vulkan_loader(), function)

/// Throws Unavailable, naming the step, unless the call succeeded.
void require_vulkan(VkResult result, std::string_view step);

/// Vulkan's two-call idiom for a list.
template <class Item, class Query>
std::vector<Item> vulkan_list(Query query) {
  uint32_t count = 0;
  query(&count, static_cast<Item*>(nullptr));
  std::vector<Item> items(count);
  query(&count, items.data());
  return items;
}

/// A logical device with every arithmetic and storage feature that its hardware has. It lives as
/// long as its worker.
class VulkanDevice {
 public:
  struct Buffer {
    VkBuffer handle = VK_NULL_HANDLE;
    VkDeviceMemory block = VK_NULL_HANDLE;
    /// Mapped and coherent.
    std::byte* memory = nullptr;
    size_t size = 0;
  };

  /// Opens the one that the program asks for, if that can run its shader. Throws as `open_runner`
  /// does.
  VulkanDevice(const Program& program, const Contract& contract);

  static std::vector<Device> list();

  const Device& description() const { return description_; }
  const VkPhysicalDeviceLimits& limits() const { return limits_; }
  VkDevice handle() const { return handle_; }
  VkQueue queue() const { return queue_; }
  uint32_t queue_family() const { return queue_family_; }

  Buffer create_buffer(size_t size) const;
  void destroy(const Buffer& buffer) const;

 private:
  Device description_;
  VkPhysicalDeviceLimits limits_{};
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkDevice handle_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  uint32_t queue_family_ = 0;
};

}  // namespace modcheck
