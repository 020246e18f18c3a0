#include "targets/run/vulkan/vulkan_features.h"

#include <algorithm>

#include "targets/run/vulkan/vulkan_device.h"

namespace modcheck {

VulkanFeatures::VulkanFeatures(VkPhysicalDevice device) {
  VK(vkGetPhysicalDeviceProperties2)(device, &general);
  for (const VkExtensionProperties& extension : vulkan_list<VkExtensionProperties>(
           [&](auto... out) { VK(vkEnumerateDeviceExtensionProperties)(device, nullptr, out...); }))
    extensions.insert(extension.extensionName);

  chain(v11);
  chain(v12);
  if (is_1_3()) chain(v13);
  if (enable("VK_EXT_shader_atomic_float")) chain(atomic_float);
  if (enable("VK_KHR_shader_clock")) chain(clock);
  if (enable("VK_KHR_shader_subgroup_uniform_control_flow")) chain(uniform_flow);
  if (enable("VK_KHR_workgroup_memory_explicit_layout")) chain(explicit_layout);
  // The last is required of whoever opens a device that has it.
  for (const char* extension :
       {"VK_EXT_shader_subgroup_ballot", "VK_EXT_shader_subgroup_vote", "VK_GOOGLE_decorate_string",
        "VK_GOOGLE_hlsl_functionality1", "VK_GOOGLE_user_type", "VK_KHR_shader_non_semantic_info",
        "VK_KHR_portability_subset"})
    enable(extension);
  VK(vkGetPhysicalDeviceFeatures2)(device, &core);
}

bool VulkanFeatures::enable(const char* extension) {
  if (extensions.contains(extension)) enabled.push_back(extension);
  return extensions.contains(extension);
}

bool VulkanFeatures::is_enabled(std::string_view extension) const {
  return std::ranges::contains(enabled, extension);
}

}  // namespace modcheck
