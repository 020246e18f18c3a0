#include "targets/front/spirv/spirv_features.h"

#include <algorithm>

namespace modcheck {

namespace {

using S = spv::Op;

template <class Enum>
bool is_among(uint32_t word, std::initializer_list<Enum> list) {
  return std::ranges::contains(list, static_cast<Enum>(word));
}

template <class Enum>
bool is_between(Enum value, Enum first, Enum last) {
  return value >= first && value <= last;
}

/// These only add types and instructions, each of which a lifter either knows or stops at.
bool is_known_capability(uint32_t word) {
  using enum spv::Capability;
  const auto within = [&](spv::Capability first, spv::Capability last) {
    return is_between(static_cast<spv::Capability>(word), first, last);
  };
  // clang-format off
  return within(GroupNonUniform, GroupNonUniformQuad) ||
         within(StorageBuffer16BitAccess, StorageInputOutput16) ||
         within(StorageBuffer8BitAccess, StoragePushConstant8) ||
         within(DenormPreserve, RoundingModeRTZ) ||
         within(UniformBufferArrayDynamicIndexing, SampledRect) ||
         within(InputAttachment, StorageImageWriteWithoutFormat) ||
         within(ShaderNonUniform, StorageTexelBufferArrayNonUniformIndexing) ||
         within(DotProductInputAll, DotProduct) ||
         within(WorkgroupMemoryExplicitLayoutKHR, WorkgroupMemoryExplicitLayout16BitAccessKHR) ||
         is_among(word, {
             Matrix, Shader, Float16, Float64, Int8, Int16, Int64, Int64Atomics, Int64ImageEXT,
             ImageGatherExtended, StorageImageMultisample, SubgroupBallotKHR, SubgroupVoteKHR,
             DeviceGroup, VariablePointers, VariablePointersStorageBuffer,
             PhysicalStorageBufferAddresses, VulkanMemoryModel, VulkanMemoryModelDeviceScope,
             AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT, AtomicFloat16MinMaxEXT,
             AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT, CooperativeMatrixNV, ShaderClockKHR,
             RayQueryKHR});
  // clang-format on
}

bool is_known_extension(const std::string& name) {
  // clang-format off
  static const std::set<std::string> kKnown{
      "SPV_KHR_storage_buffer_storage_class", "SPV_KHR_8bit_storage", "SPV_KHR_16bit_storage",
      "SPV_KHR_variable_pointers", "SPV_KHR_physical_storage_buffer",
      "SPV_EXT_physical_storage_buffer", "SPV_KHR_vulkan_memory_model", "SPV_KHR_float_controls",
      "SPV_KHR_no_integer_wrap_decoration", "SPV_KHR_non_semantic_info", "SPV_KHR_shader_ballot",
      "SPV_KHR_subgroup_vote", "SPV_KHR_subgroup_uniform_control_flow", "SPV_KHR_device_group",
      "SPV_KHR_integer_dot_product", "SPV_KHR_workgroup_memory_explicit_layout",
      "SPV_KHR_shader_clock", "SPV_KHR_ray_query", "SPV_EXT_descriptor_indexing",
      "SPV_EXT_shader_atomic_float_add", "SPV_EXT_shader_atomic_float16_add",
      "SPV_EXT_shader_atomic_float_min_max", "SPV_EXT_shader_image_int64",
      "SPV_NV_cooperative_matrix", "SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_int16",
      "SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type"};
  // clang-format on
  return kKnown.contains(name);
}

bool is_known_decoration(uint32_t word) {
  using enum spv::Decoration;
  // clang-format off
  return is_among(word, {
      // The lifters read these.
      RelaxedPrecision, SpecId, Block, BufferBlock, ArrayStride, Offset, BuiltIn, Binding,
      DescriptorSet, NoSignedWrap, NoUnsignedWrap, Aliased, Volatile, Coherent, NonWritable,
      // No float result is taken to be exact, and no matrix in a buffer is followed.
      NoContraction, FPRoundingMode, RowMajor, ColMajor, MatrixStride,
      // Promises that the lifters make no use of.
      Restrict, RestrictPointer, AliasedPointer, NonReadable, NonUniform,
      // Reflection, and the interfaces of other stages.
      UserSemantic, UserTypeGOOGLE, CounterBuffer, Location, Component, Index, Flat, NoPerspective,
      Centroid, Sample, Invariant, InputAttachmentIndex});
  // clang-format on
}

bool is_known_mode(const SpirvModule& module, const SpirvInstruction& mode) {
  using enum spv::ExecutionMode;
  const bool is_of_compute_shader =
      std::ranges::any_of(module.instructions(), [&](const SpirvInstruction& entry) {
        return is_compute_entry(entry) && entry.operands[1] == mode.operands[0];
      });
  return !is_of_compute_shader ||
         is_among(mode.operands[1], {LocalSize, LocalSizeId, DenormPreserve, DenormFlushToZero,
                                     SignedZeroInfNanPreserve, RoundingModeRTE, RoundingModeRTZ,
                                     SubgroupUniformControlFlowKHR});
}

bool is_known_storage_class(uint32_t word) {
  using enum spv::StorageClass;
  return is_among(word, {UniformConstant, Input, Uniform, Output, Workgroup, Private, Function,
                         PushConstant, Image, StorageBuffer, PhysicalStorageBuffer});
}

/// True if the mask at this operand is absent, or has no other bits than these.
template <class Mask>
bool has_only(const SpirvInstruction& instruction, size_t operand, Mask known) {
  return instruction.operands.size() <= operand ||
         (instruction.operands[operand] & ~static_cast<uint32_t>(known)) == 0;
}

bool has_known_memory_operands(const SpirvInstruction& access, size_t operand) {
  using enum spv::MemoryAccessMask;
  return has_only(access, operand,
                  Volatile | Aligned | Nontemporal | MakePointerAvailable | MakePointerVisible |
                      NonPrivatePointer);
}

/// The others promise something about the number of passes, which a driver may act on.
bool has_known_loop_control(const SpirvInstruction& merge) {
  using enum spv::LoopControlMask;
  return has_only(merge, 2, Unroll | DontUnroll | PeelCount | PartialCount);
}

bool is_known(const SpirvModule& module, const SpirvInstruction& instruction) {
  const std::vector<uint32_t>& words = instruction.operands;
  switch (instruction.opcode) {
    case S::OpCapability: return is_known_capability(words[0]);
    case S::OpExtension: return is_known_extension(instruction.text_at(0));
    case S::OpExtInstImport:
      return instruction.text_at(0) == "GLSL.std.450" ||
             instruction.text_at(0).starts_with("NonSemantic.");
    case S::OpExecutionMode:
    case S::OpExecutionModeId: return is_known_mode(module, instruction);
    case S::OpDecorate:
    case S::OpDecorateId:
    case S::OpDecorateString: return is_known_decoration(words[1]);
    case S::OpMemberDecorate:
    case S::OpMemberDecorateString: return is_known_decoration(words[2]);
    case S::OpDecorationGroup: return false;
    case S::OpTypePointer: return is_known_storage_class(words[0]);
    // A second operand names another encoding than IEEE 754's.
    case S::OpTypeFloat: return words.size() == 1;
    case S::OpLoad: return has_known_memory_operands(instruction, 1);
    case S::OpStore: return has_known_memory_operands(instruction, 2);
    case S::OpLoopMerge: return has_known_loop_control(instruction);
    case S::OpFunction:
      return has_only(instruction, 0,
                      spv::FunctionControlMask::Inline | spv::FunctionControlMask::DontInline |
                          spv::FunctionControlMask::Pure | spv::FunctionControlMask::Const);
    // A lifter meets any other where it is used, and stops there if it does not know it.
    default: return true;
  }
}

}  // namespace

const SpirvInstruction* find_unknown_feature(const SpirvModule& module) {
  const auto found = std::ranges::find_if(
      module.instructions(),
      [&](const SpirvInstruction& instruction) { return !is_known(module, instruction); });
  return found == module.instructions().end() ? nullptr : &*found;
}

std::string describe_unknown_feature(const SpirvInstruction& instruction) {
  return "has `" + disassemble(instruction) + "`, which modcheck does not know";
}

bool may_write_anywhere(const SpirvModule& module, const SpirvInstruction& instruction) {
  using enum spv::Op;
  const S opcode = instruction.opcode;
  if (opcode == OpStore || opcode == OpCopyMemory || opcode == OpCooperativeMatrixStoreNV)
    return module.root_of(instruction.operands[0]) == 0;
  if (opcode == OpExtInst) {
    return std::ranges::any_of(instruction.ids, [&](SpirvId id) {
      const SpirvId type = module[id].type;
      return type != 0 && module.pointee(type) != type && module.root_of(id) == 0;
    });
  }
  return !(is_between(opcode, OpVectorExtractDynamic, OpImageRead) ||
           is_between(opcode, OpImage, OpBitCount) || is_between(opcode, OpPhi, OpUnreachable) ||
           is_between(opcode, OpGroupNonUniformElect, OpGroupNonUniformQuadSwap) ||
           is_between(opcode, OpSDot, OpSUDotAccSat) ||
           is_among(static_cast<uint32_t>(opcode),
                    {OpNop, OpUndef, OpVariable, OpLoad, OpAccessChain, OpInBoundsAccessChain,
                     OpArrayLength, OpCopyLogical, OpImageWrite, OpImageTexelPointer,
                     OpCooperativeMatrixLoadNV, OpCooperativeMatrixMulAddNV,
                     OpCooperativeMatrixLengthNV}));
}

}  // namespace modcheck
