#include "targets/spirv/vulkan_runner.h"

#include <cstring>

#include "oracle/files.h"
#include "targets/spirv/vulkan_device.h"

namespace modcheck {
namespace {

constexpr size_t kBatchSize = 1 << 17;
constexpr uint32_t kGroupSize = 64;
constexpr uint32_t kBufferCount = 3;

/// The shader reads bindings 0 and 1, writes binding 2, and takes the length as a push constant.
class VulkanRunner : public Runner {
 public:
  VulkanRunner(const Program& program, const Contract& contract)
      : device_(program.device, contract) {
    for (VulkanDevice::Buffer& buffer : buffers_)
      buffer = device_.create_buffer(kBatchSize * byte_size(contract.type));
    VkDescriptorSetLayout set_layout = bind_buffers();
    create_pipeline(program, set_layout);
    create_commands();
  }

  void run(const Batch& batch, Results& results, const RunLimits& /*limits*/) override {
    const size_t size = byte_size(batch.type());
    for (size_t start = 0; start < batch.size(); start += kBatchSize) {
      const size_t count = std::min(kBatchSize, batch.size() - start);
      std::memcpy(buffers_[0].memory, batch.a.data() + start * size, count * size);
      std::memcpy(buffers_[1].memory, batch.b.data() + start * size, count * size);
      dispatch(count);
      std::memcpy(results.values.data() + start * size, buffers_[2].memory, count * size);
    }
  }

  Device device() const override { return device_.description(); }
  size_t batch_size() const override { return kBatchSize; }

 private:
  VkDescriptorSetLayout bind_buffers() {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    bindings.reserve(kBufferCount);
    for (uint32_t i = 0; i < kBufferCount; ++i) {
      bindings.push_back(
          {i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
    }
    const VkDescriptorSetLayoutCreateInfo layout_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = kBufferCount,
        .pBindings = bindings.data()};
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    require_vulkan(
        VK(vkCreateDescriptorSetLayout)(device_.handle(), &layout_info, nullptr, &layout),
        "laying out bindings");
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, kBufferCount};
    const VkDescriptorPoolCreateInfo pool_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &size};
    VkDescriptorPool pool = VK_NULL_HANDLE;
    require_vulkan(VK(vkCreateDescriptorPool)(device_.handle(), &pool_info, nullptr, &pool),
                   "creating a descriptor pool");
    const VkDescriptorSetAllocateInfo set_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &layout};
    require_vulkan(VK(vkAllocateDescriptorSets)(device_.handle(), &set_info, &set_),
                   "allocating descriptors");
    for (uint32_t i = 0; i < kBufferCount; ++i) {
      const VkDescriptorBufferInfo buffer{buffers_[i].handle, 0, VK_WHOLE_SIZE};
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set_,
                                       .dstBinding = i,
                                       .descriptorCount = 1,
                                       .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                       .pBufferInfo = &buffer};
      VK(vkUpdateDescriptorSets)(device_.handle(), 1, &write, 0, nullptr);
    }
    return layout;
  }

  void create_pipeline(const Program& program, VkDescriptorSetLayout set_layout) {
    const std::string binary = read_file(program.artefact);
    const VkShaderModuleCreateInfo module_info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = binary.size(),
        .pCode = reinterpret_cast<const uint32_t*>(binary.data())};
    VkShaderModule module = VK_NULL_HANDLE;
    require_vulkan(VK(vkCreateShaderModule)(device_.handle(), &module_info, nullptr, &module),
                   "loading the shader");
    const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(uint32_t)};
    const VkPipelineLayoutCreateInfo layout_info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &constants};
    require_vulkan(VK(vkCreatePipelineLayout)(device_.handle(), &layout_info, nullptr, &layout_),
                   "laying out the pipeline");
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = program.entry.c_str()},
        .layout = layout_};
    require_vulkan(VK(vkCreateComputePipelines)(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr,
                                                &pipeline_),
                   "compiling the shader");
  }

  void create_commands() {
    const VkCommandPoolCreateInfo pool_info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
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

  void dispatch(uint32_t count) {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    require_vulkan(VK(vkBeginCommandBuffer)(commands_, &begin), "recording commands");
    VK(vkCmdBindPipeline)(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    VK(vkCmdBindDescriptorSets)(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0,
                                nullptr);
    VK(vkCmdPushConstants)(commands_, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof count,
                           &count);
    VK(vkCmdDispatch)(commands_, (count + kGroupSize - 1) / kGroupSize, 1, 1);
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
    require_vulkan(VK(vkQueueWaitIdle)(device_.queue()), "running the shader");
  }

  VulkanDevice device_;
  std::array<VulkanDevice::Buffer, kBufferCount> buffers_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace

std::unique_ptr<Runner> open_vulkan(const Program& program, const Contract& contract) {
  return std::make_unique<VulkanRunner>(program, contract);
}

std::vector<Device> vulkan_devices() { return VulkanDevice::list(); }

}  // namespace modcheck
