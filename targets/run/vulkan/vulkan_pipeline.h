#pragma once

#include "targets/run/vulkan/vulkan_device.h"

namespace modcheck {

/// A compiled compute shader with its descriptors. It lives as long as its worker.
class VulkanPipeline {
 public:
  VulkanPipeline(const VulkanDevice& device, const Program& program);

  /// Shows the shader exactly the first `bytes` of the buffer.
  void bind(const Argument& argument, VkBuffer buffer, uint64_t bytes);
  /// Starts the shader, and does not wait.
  void submit(const Extents& grid, std::vector<std::byte> push_constants);

 private:
  VkDescriptorSetLayout create_set(const KernelInterface& interface, uint32_t set);
  void create_pipeline(const Program& program,
                       const std::vector<VkDescriptorSetLayout>& set_layouts);
  void create_commands();

  const VulkanDevice& device_;
  uint32_t push_bytes_ = 0;
  std::vector<VkDescriptorSet> sets_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace modcheck
