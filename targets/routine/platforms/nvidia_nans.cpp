#include "targets/routine/platforms/nvidia_nans.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace modcheck {

namespace {

using llvm::Instruction;
using llvm::Value;

bool is_intrinsic(const Instruction& instruction, llvm::Intrinsic::ID id) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == id;
}

bool changes_sign(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::FNeg ||
         is_intrinsic(instruction, llvm::Intrinsic::fabs);
}

bool computes(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr)
    return llvm::isa<llvm::BinaryOperator, llvm::FPExtInst, llvm::FPTruncInst>(instruction);
  return call->getCalledFunction() != nullptr && call->getCalledFunction()->isDeclaration() &&
         !is_intrinsic(instruction, llvm::Intrinsic::copysign);
}

/// Where a chosen instruction gives a narrow NaN, its users get what `make` builds from it.
void replace_nans(llvm::Module& module, bool (*is_chosen)(const Instruction&),
                  Value* (*make)(llvm::IRBuilder<>&, Value*)) {
  for (llvm::Function& function : module) {
    for (Instruction& result : llvm::make_early_inc_range(llvm::instructions(function))) {
      llvm::Type* type = result.getType();
      if (!type->isFPOrFPVectorTy() || type->getScalarSizeInBits() > 32 || !is_chosen(result))
        continue;
      const auto uses = llvm::to_vector(llvm::make_pointer_range(result.uses()));
      llvm::IRBuilder<> builder(result.getNextNode());
      builder.SetCurrentDebugLocation(result.getDebugLoc());
      Value* is_nan = builder.CreateFCmpUNO(&result, &result);
      Value* replaced = builder.CreateSelect(is_nan, make(builder, &result), &result);
      for (llvm::Use* use : uses) use->set(replaced);
    }
  }
}

}  // namespace

void open_nans_of_signs(llvm::Module& module) {
  replace_nans(module, changes_sign,
               [](llvm::IRBuilder<>& builder, Value* nan) { return builder.CreateFAdd(nan, nan); });
}

void use_nvidia_nans(llvm::Module& module) {
  replace_nans(module, computes, [](llvm::IRBuilder<>&, Value* nan) -> Value* {
    const llvm::fltSemantics& format = nan->getType()->getScalarType()->getFltSemantics();
    const llvm::APInt bits = llvm::APInt::getSignedMaxValue(nan->getType()->getScalarSizeInBits());
    return llvm::ConstantFP::get(nan->getType(), llvm::APFloat(format, bits));
  });
}

}  // namespace modcheck
