#include "targets/run/vulkan/vulkan_pipeline.h"

#include <fmt/format.h>

#include "oracle/files.h"

namespace modcheck {
namespace {

VkDescriptorType descriptor_type(const Argument& buffer) {
  return buffer.form == Argument::Form::Uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

}  // namespace

VulkanPipeline::VulkanPipeline(const VulkanDevice& device, const Program& program)
    : device_(device) {
  uint32_t set_count = 0;
  for (const Argument& argument : program.interface.arguments) {
    if (argument.form == Argument::Form::Value) {
      // Vulkan counts push constants in whole words.
      push_bytes_ = (argument.size + 3) / 4 * 4;
    } else {
      set_count = std::max(set_count, argument.set + 1);
    }
  }
  const VkPhysicalDeviceLimits& limits = device.limits();
  if (push_bytes_ > limits.maxPushConstantsSize || set_count > limits.maxBoundDescriptorSets) {
    throw Unavailable(fmt::format(
        "{} takes only {} bytes of push constants and {} descriptor sets: pick another --device",
        device.description().name, limits.maxPushConstantsSize, limits.maxBoundDescriptorSets));
  }
  std::vector<VkDescriptorSetLayout> set_layouts;
  set_layouts.reserve(set_count);
  for (uint32_t set = 0; set < set_count; ++set)
    set_layouts.push_back(create_set(program.interface, set));
  create_pipeline(program, set_layouts);
  create_commands();
}

void VulkanPipeline::bind(const Argument& argument, VkBuffer buffer, uint64_t bytes) {
  const VkDescriptorBufferInfo range{buffer, 0, bytes};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = sets_[argument.set],
                                   .dstBinding = argument.binding,
                                   .descriptorCount = 1,
                                   .descriptorType = descriptor_type(argument),
                                   .pBufferInfo = &range};
  VK(vkUpdateDescriptorSets)(device_.handle(), 1, &write, 0, nullptr);
}

VkDescriptorSetLayout VulkanPipeline::create_set(const KernelInterface& interface, uint32_t set) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const Argument& buffer : interface.arguments) {
    if (buffer.form != Argument::Form::Value && buffer.set == set)
      bindings.push_back(
          {buffer.binding, descriptor_type(buffer), 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
  }
  const auto count = static_cast<uint32_t>(bindings.size());
  const VkDescriptorSetLayoutCreateInfo layout_info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = count,
      .pBindings = bindings.data()};
  VkDescriptorSetLayout layout = VK_NULL_HANDLE;
  require_vulkan(VK(vkCreateDescriptorSetLayout)(device_.handle(), &layout_info, nullptr, &layout),
                 "laying out bindings");

  const std::array<VkDescriptorPoolSize, 2> sizes{{{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count + 1},
                                                   {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count + 1}}};
  const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = sizes.size(),
                                             .pPoolSizes = sizes.data()};
  VkDescriptorPool pool = VK_NULL_HANDLE;
  require_vulkan(VK(vkCreateDescriptorPool)(device_.handle(), &pool_info, nullptr, &pool),
                 "creating a descriptor pool");
  const VkDescriptorSetAllocateInfo set_info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = pool,
      .descriptorSetCount = 1,
      .pSetLayouts = &layout};
  require_vulkan(VK(vkAllocateDescriptorSets)(device_.handle(), &set_info, &sets_.emplace_back()),
                 "allocating descriptors");
  return layout;
}

void VulkanPipeline::create_pipeline(const Program& program,
                                     const std::vector<VkDescriptorSetLayout>& set_layouts) {
  const std::string binary = read_file(program.artefact);
  const VkShaderModuleCreateInfo module_info{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
      .codeSize = binary.size(),
      .pCode = reinterpret_cast<const uint32_t*>(binary.data())};
  VkShaderModule module = VK_NULL_HANDLE;
  require_vulkan(VK(vkCreateShaderModule)(device_.handle(), &module_info, nullptr, &module),
                 "loading the shader");
  const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, push_bytes_};
  const VkPipelineLayoutCreateInfo layout_info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = static_cast<uint32_t>(set_layouts.size()),
      .pSetLayouts = set_layouts.data(),
      .pushConstantRangeCount = constants.size > 0 ? 1U : 0U,
      .pPushConstantRanges = &constants};
  require_vulkan(VK(vkCreatePipelineLayout)(device_.handle(), &layout_info, nullptr, &layout_),
                 "laying out the pipeline");
  std::vector<VkSpecializationMapEntry> entries;
  std::vector<uint8_t> values;
  for (const auto& [id, bytes] : program.interface.specialisations) {
    entries.push_back({id, static_cast<uint32_t>(values.size()), bytes.size()});
    std::ranges::copy(bytes, std::back_inserter(values));
  }
  const VkSpecializationInfo specialisation{static_cast<uint32_t>(entries.size()), entries.data(),
                                            values.size(), values.data()};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module,
                .pName = program.entry.c_str(),
                .pSpecializationInfo = &specialisation},
      .layout = layout_};
  require_vulkan(
      VK(vkCreateComputePipelines)(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_),
      "compiling the shader");
}

void VulkanPipeline::create_commands() {
  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = device_.queue_family()};
  VkCommandPool pool = VK_NULL_HANDLE;
  require_vulkan(VK(vkCreateCommandPool)(device_.handle(), &pool_info, nullptr, &pool),
                 "creating a command pool");
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool,
                                         .commandBufferCount = 1};
  require_vulkan(VK(vkAllocateCommandBuffers)(device_.handle(), &info, &commands_),
                 "allocating commands");
}

void VulkanPipeline::submit(const Extents& grid, std::vector<std::byte> push_constants) {
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  require_vulkan(VK(vkBeginCommandBuffer)(commands_, &begin), "recording commands");
  VK(vkCmdBindPipeline)(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  if (!sets_.empty())
    VK(vkCmdBindDescriptorSets)(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, sets_.size(),
                                sets_.data(), 0, nullptr);
  if (push_bytes_ > 0) {
    push_constants.resize(push_bytes_);
    VK(vkCmdPushConstants)(commands_, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           push_constants.size(), push_constants.data());
  }
  VK(vkCmdDispatch)(commands_, grid[0], grid[1], grid[2]);
  const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  VK(vkCmdPipelineBarrier)(commands_, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                           VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, nullptr, 0, nullptr);
  require_vulkan(VK(vkEndCommandBuffer)(commands_), "recording commands");
  const VkSubmitInfo submission{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .commandBufferCount = 1,
                                .pCommandBuffers = &commands_};
  require_vulkan(VK(vkQueueSubmit)(device_.queue(), 1, &submission, VK_NULL_HANDLE),
                 "starting the shader");
}

}  // namespace modcheck
