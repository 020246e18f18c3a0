#include "targets/run/vulkan/vulkan_runner.h"

#include <cstring>

#include "oracle/files.h"
#include "targets/run/vulkan/vulkan_device.h"

namespace modcheck {
namespace {

VkDescriptorType descriptor_type(const Dispatch::Buffer& buffer) {
  return buffer.is_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

class VulkanRunner : public Runner {
 public:
  VulkanRunner(const Program& program, const Contract& contract)
      : device_(program.device, contract), plan_(program.dispatch) {
    std::vector<VkDescriptorSetLayout> set_layouts;
    for (uint32_t set = 0; set <= std::ranges::max(plan_.buffers, {}, &Dispatch::Buffer::set).set;
         ++set)
      set_layouts.push_back(create_set(set));
    for (const Dispatch::Buffer& buffer : plan_.buffers) bind(buffer, contract.type);
    create_pipeline(program, set_layouts);
    create_commands();
  }

  void run(const Batch& batch, Results& results, const RunLimits& limits) override {
    for (size_t start = 0; start < batch.size(); start += plan_.elements) {
      const size_t count = std::min<size_t>(plan_.elements, batch.size() - start);
      const size_t groups =
          plan_.can_be_cut ? (count * plan_.groups - 1) / plan_.elements + 1 : plan_.groups;
      const size_t computed = plan_.elements * groups / plan_.groups;
      with_storage(batch.type(), [&]<class T>(T) {
        for (const auto& [column, memory] : {std::pair{&batch.a, a_}, {&batch.b, b_}}) {
          if (memory == nullptr) continue;
          // Spare invocations get a real pair, since a kernel may hang on any other.
          const T* values = column->template data<T>() + start;
          std::fill_n(std::copy_n(values, count, reinterpret_cast<T*>(memory)), computed - count,
                      values[0]);
        }
        submit(groups);
        if (start == 0) limits.meanwhile();
        require_vulkan(VK(vkQueueWaitIdle)(device_.queue()), "running the shader");
        std::copy_n(reinterpret_cast<const T*>(result_), count, results.values.data<T>() + start);
      });
    }
  }

  Device device() const override { return device_.description(); }
  size_t batch_size() const override {
    return std::max<size_t>(std::bit_ceil(plan_.elements), 4096);
  }

 private:
  VkDescriptorSetLayout create_set(uint32_t set) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const Dispatch::Buffer& buffer : plan_.buffers) {
      if (buffer.set == set)
        bindings.push_back(
            {buffer.binding, descriptor_type(buffer), 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
    }
    const auto count = static_cast<uint32_t>(bindings.size());
    const VkDescriptorSetLayoutCreateInfo layout_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings.data()};
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    require_vulkan(
        VK(vkCreateDescriptorSetLayout)(device_.handle(), &layout_info, nullptr, &layout),
        "laying out bindings");

    const std::array<VkDescriptorPoolSize, 2> sizes{
        {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count + 1},
         {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count + 1}}};
    const VkDescriptorPoolCreateInfo pool_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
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

  void bind(const Dispatch::Buffer& wanted, Type type) {
    const bool has_elements = wanted.holds_a || wanted.holds_b || wanted.holds_result;
    const VulkanDevice::Buffer buffer = device_.create_buffer(
        wanted.constants.size() + (has_elements ? plan_.elements * byte_size(type) : 16));
    std::byte* elements =
        std::ranges::copy(std::as_bytes(std::span(wanted.constants)), buffer.memory).out;
    if (wanted.holds_a) a_ = elements;
    if (wanted.holds_b) b_ = elements;
    if (wanted.holds_result) result_ = elements;
    const VkDescriptorBufferInfo whole{buffer.handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets_[wanted.set],
                                     .dstBinding = wanted.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = descriptor_type(wanted),
                                     .pBufferInfo = &whole};
    VK(vkUpdateDescriptorSets)(device_.handle(), 1, &write, 0, nullptr);
  }

  void create_pipeline(const Program& program,
                       const std::vector<VkDescriptorSetLayout>& set_layouts) {
    const std::string binary = read_file(program.artefact);
    const VkShaderModuleCreateInfo module_info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = binary.size(),
        .pCode = reinterpret_cast<const uint32_t*>(binary.data())};
    VkShaderModule module = VK_NULL_HANDLE;
    require_vulkan(VK(vkCreateShaderModule)(device_.handle(), &module_info, nullptr, &module),
                   "loading the shader");
    const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                        static_cast<uint32_t>(plan_.push_constants.size())};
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
    for (const auto& [id, bytes] : plan_.specialisations) {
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

  void submit(uint32_t groups) {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    require_vulkan(VK(vkBeginCommandBuffer)(commands_, &begin), "recording commands");
    VK(vkCmdBindPipeline)(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    VK(vkCmdBindDescriptorSets)(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, sets_.size(),
                                sets_.data(), 0, nullptr);
    if (!plan_.push_constants.empty()) {
      VK(vkCmdPushConstants)(commands_, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                             plan_.push_constants.size(), plan_.push_constants.data());
    }
    VK(vkCmdDispatch)(commands_, groups, 1, 1);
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

  VulkanDevice device_;
  Dispatch plan_;
  std::byte* a_ = nullptr;
  std::byte* b_ = nullptr;
  std::byte* result_ = nullptr;
  std::vector<VkDescriptorSet> sets_;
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
