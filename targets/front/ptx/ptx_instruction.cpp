#include "targets/front/ptx/ptx_instruction.h"

#include <llvm/ADT/StringSwitch.h>

namespace modcheck {

namespace {

using llvm::Value;

Value* compute_one_lane(PtxInstruction& instruction) {
  if (Value* result = compute_comparison(instruction)) return result;
  if (instruction.types.size() != (instruction.op == "cvt" ? 2 : 1)) PtxInstruction::fail();
  if (instruction.is("cvt", 1)) return compute_conversion(instruction);
  if (instruction.is("mov", 1)) return instruction.source(0);
  return (instruction.types[0].type->isIntegerTy() ? compute_integer : compute_float)(instruction);
}

/// The low halves of the sources give the low half of the result, and likewise the high.
Value* compute_both_lanes(PtxInstruction& pair) {
  llvm::IRBuilderBase& builder = pair.builder;
  // This one takes a register for each half, the high one first.
  const bool packs = pair.is("cvt", 2) && !pair.types.back().is_pair;
  if (!packs && (pair.types.size() != 1 || pair.op == "selp")) PtxInstruction::fail();
  std::array<Value*, 2> halves{};
  for (const unsigned half : {0, 1}) {
    PtxInstruction lane = pair;
    if (packs) lane.source_count = 1;
    lane.source_as = [&](size_t i, llvm::Type* type) {
      if (packs) return pair.source_as(1 - half, type);
      if (type->isIntegerTy(1)) return pair.source_as(i, type);
      Value* bits = builder.CreateLShr(pair.source_as(i, builder.getInt32Ty()), 16 * half);
      return builder.CreateBitCast(builder.CreateTrunc(bits, builder.getInt16Ty()), type);
    };
    halves[half] = compute_one_lane(lane);
    if (half == 1) pair.modifiers = lane.modifiers;
  }
  if (pair.op == "setp") {
    pair.second_result = halves[1];
    return halves[0];
  }
  for (Value*& half : halves) {
    if (half->getType()->getScalarSizeInBits() != 16) PtxInstruction::fail();
    half =
        builder.CreateZExt(builder.CreateBitCast(half, builder.getInt16Ty()), builder.getInt32Ty());
  }
  return builder.CreateOr(halves[0], builder.CreateShl(halves[1], 16));
}

}  // namespace

std::optional<PtxType> ptx_type(llvm::StringRef name, llvm::LLVMContext& context) {
  using llvm::Type;
  const bool is_pair = name.ends_with("16x2") && name.consume_back("x2");
  Type* type = llvm::StringSwitch<Type*>(name)
                   .Case("pred", Type::getInt1Ty(context))
                   .Case("f16", Type::getHalfTy(context))
                   .Case("bf16", Type::getBFloatTy(context))
                   .Case("f32", Type::getFloatTy(context))
                   .Case("f64", Type::getDoubleTy(context))
                   .Default(nullptr);
  if (type != nullptr) return PtxType{type, false, is_pair};
  for (const unsigned bits : {8, 16, 32, 64}) {
    if (name.substr(1) == std::to_string(bits) && llvm::StringRef("sub").contains(name[0]))
      return PtxType{Type::getIntNTy(context, bits), name[0] == 's', is_pair};
  }
  return std::nullopt;
}

Value* compute_ptx(PtxInstruction& instruction) {
  if (instruction.types.empty()) PtxInstruction::fail();
  const bool has_pairs =
      llvm::any_of(instruction.types, [](const PtxType& type) { return type.is_pair; });
  return has_pairs ? compute_both_lanes(instruction) : compute_one_lane(instruction);
}

}  // namespace modcheck
