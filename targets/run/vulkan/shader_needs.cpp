#include "targets/run/vulkan/shader_needs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp11>

// The tables follow "Vulkan Environment for SPIR-V" in the specification, for compute shaders over
// buffers. What they do not list is refused.

namespace modcheck {
namespace {

using Need = std::optional<std::string>;

Need unless(bool is_offered, std::string_view kind, std::string_view name) {
  return is_offered ? Need() : fmt::format("the {} {}", kind, name);
}

Need capability_need(uint32_t capability, const VulkanFeatures& has) {
  const VkPhysicalDeviceFeatures& v10 = has.core.features;
  const auto subgroups = [&](VkSubgroupFeatureFlags operations) {
    return has.properties11.subgroupSupportedOperations & operations;
  };
#define MODCHECK_ANY_WIDTH(name)                                                     \
  (has.properties12.shader##name##Float16 | has.properties12.shader##name##Float32 | \
   has.properties12.shader##name##Float64)
#define MODCHECK_ROW(name, offered) \
  case spv::Capability::name: return unless(static_cast<bool>(offered), "capability", #name)
  switch (static_cast<spv::Capability>(capability)) {
    MODCHECK_ROW(Matrix, true);
    MODCHECK_ROW(Shader, true);
    MODCHECK_ROW(DeviceGroup, true);
    MODCHECK_ROW(ShaderNonUniform, true);
    MODCHECK_ROW(Int8, has.v12.shaderInt8);
    MODCHECK_ROW(Int16, v10.shaderInt16);
    MODCHECK_ROW(Int64, v10.shaderInt64);
    MODCHECK_ROW(Float16, has.v12.shaderFloat16);
    MODCHECK_ROW(Float64, v10.shaderFloat64);
    MODCHECK_ROW(Int64Atomics, has.v12.shaderBufferInt64Atomics | has.v12.shaderSharedInt64Atomics);
    MODCHECK_ROW(AtomicFloat32AddEXT, has.atomic_float.shaderBufferFloat32AtomicAdd);
    MODCHECK_ROW(AtomicFloat64AddEXT, has.atomic_float.shaderBufferFloat64AtomicAdd);
    MODCHECK_ROW(StorageBuffer8BitAccess, has.v12.storageBuffer8BitAccess);
    MODCHECK_ROW(UniformAndStorageBuffer8BitAccess, has.v12.uniformAndStorageBuffer8BitAccess);
    MODCHECK_ROW(StoragePushConstant8, has.v12.storagePushConstant8);
    MODCHECK_ROW(StorageBuffer16BitAccess, has.v11.storageBuffer16BitAccess);
    MODCHECK_ROW(UniformAndStorageBuffer16BitAccess, has.v11.uniformAndStorageBuffer16BitAccess);
    MODCHECK_ROW(StoragePushConstant16, has.v11.storagePushConstant16);
    MODCHECK_ROW(StorageInputOutput16, has.v11.storageInputOutput16);
    MODCHECK_ROW(VariablePointers, has.v11.variablePointers);
    MODCHECK_ROW(VariablePointersStorageBuffer, has.v11.variablePointersStorageBuffer);
    MODCHECK_ROW(PhysicalStorageBufferAddresses, has.v12.bufferDeviceAddress);
    MODCHECK_ROW(RuntimeDescriptorArray, has.v12.runtimeDescriptorArray);
    MODCHECK_ROW(UniformBufferArrayDynamicIndexing, v10.shaderUniformBufferArrayDynamicIndexing);
    MODCHECK_ROW(StorageBufferArrayDynamicIndexing, v10.shaderStorageBufferArrayDynamicIndexing);
    MODCHECK_ROW(VulkanMemoryModel, has.v12.vulkanMemoryModel);
    MODCHECK_ROW(VulkanMemoryModelDeviceScope, has.v12.vulkanMemoryModelDeviceScope);
    MODCHECK_ROW(GroupNonUniform, subgroups(VK_SUBGROUP_FEATURE_BASIC_BIT));
    MODCHECK_ROW(GroupNonUniformVote, subgroups(VK_SUBGROUP_FEATURE_VOTE_BIT));
    MODCHECK_ROW(GroupNonUniformArithmetic, subgroups(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT));
    MODCHECK_ROW(GroupNonUniformBallot, subgroups(VK_SUBGROUP_FEATURE_BALLOT_BIT));
    MODCHECK_ROW(GroupNonUniformShuffle, subgroups(VK_SUBGROUP_FEATURE_SHUFFLE_BIT));
    MODCHECK_ROW(GroupNonUniformShuffleRelative,
                 subgroups(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT));
    MODCHECK_ROW(GroupNonUniformClustered, subgroups(VK_SUBGROUP_FEATURE_CLUSTERED_BIT));
    MODCHECK_ROW(GroupNonUniformQuad, subgroups(VK_SUBGROUP_FEATURE_QUAD_BIT));
    MODCHECK_ROW(SubgroupBallotKHR, has.is_enabled("VK_EXT_shader_subgroup_ballot"));
    MODCHECK_ROW(SubgroupVoteKHR, has.is_enabled("VK_EXT_shader_subgroup_vote"));
    MODCHECK_ROW(ShaderClockKHR, has.clock.shaderSubgroupClock | has.clock.shaderDeviceClock);
    MODCHECK_ROW(DotProduct, has.v13.shaderIntegerDotProduct);
    MODCHECK_ROW(DotProductInputAll, has.v13.shaderIntegerDotProduct);
    MODCHECK_ROW(DotProductInput4x8Bit, has.v13.shaderIntegerDotProduct);
    MODCHECK_ROW(DotProductInput4x8BitPacked, has.v13.shaderIntegerDotProduct);
    MODCHECK_ROW(WorkgroupMemoryExplicitLayoutKHR,
                 has.explicit_layout.workgroupMemoryExplicitLayout);
    MODCHECK_ROW(WorkgroupMemoryExplicitLayout8BitAccessKHR,
                 has.explicit_layout.workgroupMemoryExplicitLayout8BitAccess);
    MODCHECK_ROW(WorkgroupMemoryExplicitLayout16BitAccessKHR,
                 has.explicit_layout.workgroupMemoryExplicitLayout16BitAccess);
    MODCHECK_ROW(DenormPreserve, MODCHECK_ANY_WIDTH(DenormPreserve));
    MODCHECK_ROW(DenormFlushToZero, MODCHECK_ANY_WIDTH(DenormFlushToZero));
    MODCHECK_ROW(SignedZeroInfNanPreserve, MODCHECK_ANY_WIDTH(SignedZeroInfNanPreserve));
    MODCHECK_ROW(RoundingModeRTE, MODCHECK_ANY_WIDTH(RoundingModeRTE));
    MODCHECK_ROW(RoundingModeRTZ, MODCHECK_ANY_WIDTH(RoundingModeRTZ));
    default: return fmt::format("SPIR-V's capability {}, which modcheck cannot enable", capability);
  }
#undef MODCHECK_ANY_WIDTH
#undef MODCHECK_ROW
}

Need extension_need(const std::string& name, const VulkanFeatures& has) {
  static const std::set<std::string> kInVulkan12{"SPV_EXT_descriptor_indexing",
                                                 "SPV_KHR_16bit_storage",
                                                 "SPV_KHR_8bit_storage",
                                                 "SPV_KHR_device_group",
                                                 "SPV_KHR_float_controls",
                                                 "SPV_KHR_no_integer_wrap_decoration",
                                                 "SPV_KHR_physical_storage_buffer",
                                                 "SPV_KHR_storage_buffer_storage_class",
                                                 "SPV_KHR_variable_pointers",
                                                 "SPV_KHR_vulkan_memory_model"};
  static const std::set<std::string> kInVulkan13{"SPV_KHR_integer_dot_product",
                                                 "SPV_KHR_non_semantic_info"};
  static const std::map<std::string, std::string> kInExtension{
      {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"},
      {"SPV_GOOGLE_decorate_string", "VK_GOOGLE_decorate_string"},
      {"SPV_GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1"},
      {"SPV_GOOGLE_user_type", "VK_GOOGLE_user_type"},
      {"SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info"},
      {"SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"},
      {"SPV_KHR_shader_clock", "VK_KHR_shader_clock"},
      {"SPV_KHR_subgroup_uniform_control_flow", "VK_KHR_shader_subgroup_uniform_control_flow"},
      {"SPV_KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"},
      {"SPV_KHR_workgroup_memory_explicit_layout", "VK_KHR_workgroup_memory_explicit_layout"}};
  if (kInVulkan12.contains(name)) return {};
  if (kInVulkan13.contains(name) && has.is_1_3()) return {};
  if (kInExtension.contains(name))
    return unless(has.is_enabled(kInExtension.at(name)), "extension", name);
  return fmt::format("the extension {}, which modcheck cannot enable", name);
}

Need mode_need(uint32_t mode, uint32_t width, const VulkanFeatures& has) {
#define MODCHECK_ROW(name)                                                             \
  case spv::ExecutionMode::name:                                                       \
    return unless((width == 16   ? has.properties12.shader##name##Float16              \
                   : width == 32 ? has.properties12.shader##name##Float32              \
                                 : has.properties12.shader##name##Float64) == VK_TRUE, \
                  "execution mode", fmt::format(#name " for f{}", width))
  switch (static_cast<spv::ExecutionMode>(mode)) {
    MODCHECK_ROW(DenormPreserve);
    MODCHECK_ROW(DenormFlushToZero);
    MODCHECK_ROW(SignedZeroInfNanPreserve);
    MODCHECK_ROW(RoundingModeRTE);
    MODCHECK_ROW(RoundingModeRTZ);
    case spv::ExecutionMode::LocalSizeId:
      return unless(has.v13.maintenance4 == VK_TRUE, "feature", "maintenance4, for LocalSizeId");
    default: return {};
  }
#undef MODCHECK_ROW
}

Need instruction_need(spv::Op opcode, std::span<const uint32_t> operands,
                      const VulkanFeatures& has) {
  if (opcode == spv::Op::OpCapability && !operands.empty())
    return capability_need(operands[0], has);
  if (opcode == spv::Op::OpExtension) {
    const std::string text(reinterpret_cast<const char*>(operands.data()), operands.size_bytes());
    return extension_need(text.substr(0, text.find('\0')), has);
  }
  const bool is_mode = opcode == spv::Op::OpExecutionMode || opcode == spv::Op::OpExecutionModeId;
  return is_mode && operands.size() > 2 ? mode_need(operands[1], operands[2], has) : Need();
}

}  // namespace

Need unmet_need(const std::string& module, const VulkanFeatures& device) {
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kSpirv15 = 0x10500;
  constexpr uint32_t kSpirv16 = 0x10600;
  std::vector<uint32_t> words(std::max(module.size() / 4 + 1, kHeaderWords));
  std::memcpy(words.data(), module.data(), module.size());
  if (words[0] != spv::MagicNumber) return "its byte order changed to this machine's";
  if (words[1] > (device.is_1_3() ? kSpirv16 : kSpirv15))
    return fmt::format("SPIR-V {}.{}", words[1] >> 16, words[1] >> 8 & 0xFF);
  for (std::span rest = std::span(words).subspan(kHeaderWords); !rest.empty();) {
    const size_t count = std::clamp<size_t>(rest[0] >> spv::WordCountShift, 1, rest.size());
    const auto opcode = static_cast<spv::Op>(rest[0] & spv::OpCodeMask);
    if (Need need = instruction_need(opcode, rest.subspan(1, count - 1), device)) return need;
    rest = rest.subspan(count);
  }
  return {};
}

}  // namespace modcheck
