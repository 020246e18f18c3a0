#include "targets/front/spirv/relaxed_precision.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace modcheck {

namespace {

using S = spv::Op;

constexpr auto kRelaxed = spv::Decoration::RelaxedPrecision;

/// The low bits of the result depend only on the low bits of the operands.
bool ignores_signs(S opcode) {
  using enum spv::Op;
  constexpr std::array kOpcodes{OpIAdd,       OpISub,       OpIMul, OpSNegate,         OpBitwiseOr,
                                OpBitwiseAnd, OpBitwiseXor, OpNot,  OpShiftLeftLogical};
  return std::ranges::contains(kOpcodes, opcode);
}

/// How an operation reads its operands, if that is known.
std::optional<Type> reading_of(const SpirvInstruction& instruction) {
  using enum spv::Op;
  if (instruction.opcode == OpExtInst) {
    switch (instruction.operands[1]) {
      case GLSLstd450SAbs:
      case GLSLstd450SSign:
      case GLSLstd450SMin:
      case GLSLstd450SMax:
      case GLSLstd450SClamp:
      case GLSLstd450FindSMsb: return Type::I32;
      case GLSLstd450UMin:
      case GLSLstd450UMax:
      case GLSLstd450UClamp:
      case GLSLstd450FindUMsb: return Type::U32;
      default: return std::nullopt;
    }
  }
  constexpr std::array kSigned{OpSDiv,           OpSRem,
                               OpSMod,           OpSConvert,
                               OpConvertSToF,    OpShiftRightArithmetic,
                               OpSLessThan,      OpSGreaterThan,
                               OpSLessThanEqual, OpSGreaterThanEqual};
  constexpr std::array kUnsigned{OpUDiv,         OpUMod,           OpUConvert,
                                 OpConvertUToF,  OpULessThan,      OpShiftRightLogical,
                                 OpUGreaterThan, OpULessThanEqual, OpUGreaterThanEqual};
  if (std::ranges::contains(kSigned, instruction.opcode)) return Type::I32;
  if (std::ranges::contains(kUnsigned, instruction.opcode)) return Type::U32;
  return std::nullopt;
}

}  // namespace

bool is_relaxed(const SpirvModule& module, SpirvId id) {
  const SpirvInstruction& definition = module[id];
  if (module.decoration(id, kRelaxed)) return true;
  if (definition.opcode == S::OpLoad) return is_relaxed_place(module, definition.operands[0]);
  return definition.opcode == S::OpFunctionCall &&
         module.decoration(definition.operands[0], kRelaxed);
}

bool is_relaxed_place(const SpirvModule& module, SpirvId pointer) {
  const SpirvInstruction* step = &module[pointer];
  for (; !module.decoration(step->result, kRelaxed); step = &module[step->operands[0]]) {
    if (!is_access_chain(step->opcode) && step->opcode != S::OpCopyObject) return false;
    SpirvId type = module.pointee(module[step->operands[0]].type);
    for (const SpirvId index : std::span(step->operands).subspan(1)) {
      const bool is_member = module[type].opcode == S::OpTypeStruct;
      const uint32_t member =
          is_member && !module[index].operands.empty() ? module[index].operands[0] : 0;
      if (is_member && module.decoration(type, kRelaxed, member)) return true;
      type = module.member_type(type, member);
    }
  }
  return true;
}

llvm::Value* exceeds_relaxed_range(llvm::IRBuilderBase& ir, llvm::Value* bits, Type type) {
  if (width(type) != 32 || is_float(type)) return ir.getInt1(width(type) == 32);
  if (!is_signed(type)) return ir.CreateICmpUGE(bits, like(bits, 1 << kRelaxedBits));
  constexpr int kLimit = 1 << (kRelaxedBits - 1);
  llvm::Value* is_low = ir.CreateICmpSLT(bits, like(bits, -kLimit));
  return ir.CreateOr(is_low, ir.CreateICmpSGE(bits, like(bits, kLimit)));
}

llvm::Value* exceeds_relaxed_operation(llvm::IRBuilderBase& ir, const SpirvModule& module,
                                       const SpirvInstruction& instruction, size_t operand,
                                       llvm::Value* bits) {
  const S opcode = instruction.opcode;
  const SpirvId id = instruction.operands[operand + (opcode == S::OpExtInst ? 2 : 0)];
  const std::optional<Type> type = module.number_type(module.lane_type(module[id].type));
  if (!type || width(*type) != 32) return ir.getFalse();
  const auto reaches = [&](int limit) { return ir.CreateICmpUGE(bits, like(bits, limit)); };
  const bool shifts = opcode >= S::OpShiftRightLogical && opcode <= S::OpShiftLeftLogical;
  if (shifts && operand == 1) return reaches(kRelaxedBits);
  llvm::Value* exceeds = exceeds_relaxed_range(ir, bits, *type);
  if (opcode == S::OpBitFieldSExtract || opcode == S::OpBitFieldUExtract)
    return operand == 0 ? exceeds : reaches(kRelaxedBits / 2 + 1);
  if (ignores_signs(opcode) || is_float(*type)) return exceeds;
  if (const std::optional<Type> reading = reading_of(instruction))
    return ir.CreateOr(exceeds, exceeds_relaxed_range(ir, bits, *reading));
  const bool compares_alike =
      (opcode == S::OpIEqual || opcode == S::OpINotEqual) &&
      module[instruction.operands[0]].type == module[instruction.operands[1]].type;
  return compares_alike ? exceeds : reaches(1 << (kRelaxedBits - 1));
}

}  // namespace modcheck
