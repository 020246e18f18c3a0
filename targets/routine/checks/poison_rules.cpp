#include "targets/routine/checks/poison_rules.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/Regex.h>

#include <cmath>

#include "targets/routine/checks/explicit_checks.h"

namespace modcheck {
namespace {

using llvm::Instruction;
using llvm::Value;
using Rules = std::vector<PoisonRule>;
using IrBuilder = llvm::IRBuilderBase;

constexpr auto kUnsignedOverflow = "unsigned overflow under nuw";
constexpr auto kNull = "a null pointer where none is allowed";
constexpr auto kInexact = "a remainder under exact";

Value* overflows(IrBuilder& builder, Instruction& instruction, llvm::Intrinsic::ID id) {
  return builder.CreateExtractValue(
      builder.CreateBinaryIntrinsic(id, instruction.getOperand(0), instruction.getOperand(1)), 1);
}

void add_overflow_rules(IrBuilder& builder, Instruction& instruction, llvm::Intrinsic::ID if_signed,
                        llvm::Intrinsic::ID if_unsigned, Rules& rules) {
  if (instruction.hasNoSignedWrap()) {
    rules.push_back({overflows(builder, instruction, if_signed), kSignedOverflow});
  }
  if (instruction.hasNoUnsignedWrap()) {
    rules.push_back({overflows(builder, instruction, if_unsigned), kUnsignedOverflow});
  }
}

void add_shift_rules(IrBuilder& builder, Instruction& shift, Rules& rules) {
  Value* x = shift.getOperand(0);
  llvm::Type* type = x->getType();
  Value* too_far = builder.CreateICmpUGE(shift.getOperand(1),
                                         llvm::ConstantInt::get(type, type->getScalarSizeInBits()));
  rules.push_back({too_far, kBadShift});
  const auto loses_bits = [&](Instruction::BinaryOps back) {
    Value* restored = builder.CreateFreeze(builder.CreateBinOp(back, &shift, shift.getOperand(1)));
    return builder.CreateICmpNE(restored, x);
  };
  if (shift.getOpcode() != Instruction::Shl) {
    if (shift.isExact()) rules.push_back({loses_bits(Instruction::Shl), kInexact});
    return;
  }
  if (shift.hasNoSignedWrap()) rules.push_back({loses_bits(Instruction::AShr), kSignedOverflow});
  if (shift.hasNoUnsignedWrap())
    rules.push_back({loses_bits(Instruction::LShr), kUnsignedOverflow});
}

Value* out_of_integer_range(IrBuilder& builder, Instruction& conversion) {
  Value* x = conversion.getOperand(0);
  if (x->getType()->getScalarSizeInBits() < 64) {
    x = builder.CreateFPExt(x, x->getType()->getWithNewType(builder.getDoubleTy()));
  }
  const bool has_sign = conversion.getOpcode() != Instruction::FPToUI;
  const int width = static_cast<int>(conversion.getType()->getScalarSizeInBits());
  const double limit = std::ldexp(1.0, has_sign ? width - 1 : width);
  Value* whole = builder.CreateUnaryIntrinsic(llvm::Intrinsic::trunc, x);
  return builder.CreateOr(
      builder.CreateFCmpUGE(whole, llvm::ConstantFP::get(x->getType(), limit)),
      builder.CreateFCmpOLT(whole, llvm::ConstantFP::get(x->getType(), has_sign ? -limit : 0.0)));
}

void add_cast_rules(IrBuilder& builder, Instruction& cast, Rules& rules) {
  Value* x = cast.getOperand(0);
  if (const auto* narrowing = llvm::dyn_cast<llvm::TruncInst>(&cast)) {
    if (narrowing->hasNoSignedWrap()) {
      rules.push_back(
          {builder.CreateICmpNE(builder.CreateSExt(&cast, x->getType()), x), kSignedOverflow});
    }
    if (narrowing->hasNoUnsignedWrap()) {
      rules.push_back(
          {builder.CreateICmpNE(builder.CreateZExt(&cast, x->getType()), x), kUnsignedOverflow});
    }
  }
  if (llvm::isa<llvm::PossiblyNonNegInst>(cast) && cast.hasNonNeg()) {
    rules.push_back({builder.CreateIsNeg(x), "a negative value under nneg"});
  }
}

bool converts_to_integer(const Instruction& instruction) {
  static const llvm::Regex kRounds("^(llvm\\.)?ll?(round|rint)([fl]?$|\\.)");
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction) ||
         (callee != nullptr && callee->isDeclaration() && kRounds.match(callee->getName()) &&
          call->getOperand(0)->getType()->isFPOrFPVectorTy());
}

/// The flag is cleared here, so that the intrinsic is defined everywhere.
void add_intrinsic_rules(IrBuilder& builder, llvm::IntrinsicInst& call, Rules& rules) {
  const llvm::Intrinsic::ID id = call.getIntrinsicID();
  if (id != llvm::Intrinsic::abs && id != llvm::Intrinsic::ctlz && id != llvm::Intrinsic::cttz)
    return;
  if (call.getArgOperand(1) == builder.getFalse()) return;
  call.setArgOperand(1, builder.getFalse());
  Value* x = call.getArgOperand(0);
  rules.push_back(id == llvm::Intrinsic::abs
                      ? PoisonRule{is_lowest(builder, x), kAbsoluteOfLowest}
                      : PoisonRule{builder.CreateIsNull(x), "counting the zeros of 0"});
}

void add_fast_math_rules(IrBuilder& builder, Instruction& instruction, Rules& rules) {
  std::vector<Value*> values{&instruction};
  if (!llvm::isa<llvm::SelectInst, llvm::PHINode>(instruction)) {
    values.insert(values.end(), instruction.op_begin(), instruction.op_end());
  }
  for (Value* value : values) {
    if (!value->getType()->isFPOrFPVectorTy()) continue;
    if (instruction.hasNoNaNs()) {
      rules.push_back({builder.createIsFPClass(value, llvm::fcNan), "a NaN under fast-math"});
    }
    if (instruction.hasNoInfs()) {
      rules.push_back({builder.createIsFPClass(value, llvm::fcInf), "an infinity under fast-math"});
    }
  }
}

Value* outside(IrBuilder& builder, Value* value, const llvm::ConstantRange& range) {
  const auto constant = [&](const llvm::APInt& x) {
    return llvm::ConstantInt::get(value->getType(), x);
  };
  return builder.CreateICmpUGE(builder.CreateSub(value, constant(range.getLower())),
                               constant(range.getUpper() - range.getLower()));
}

}  // namespace

Value* is_lowest(IrBuilder& builder, Value* value) {
  const llvm::APInt lowest =
      llvm::APInt::getSignedMinValue(value->getType()->getScalarSizeInBits());
  return builder.CreateICmpEQ(value, llvm::ConstantInt::get(value->getType(), lowest));
}

Rules attribute_rules(IrBuilder& builder, Value* value, llvm::AttributeSet attributes) {
  Rules rules;
  if (attributes.hasAttribute(llvm::Attribute::Range)) {
    rules.push_back(
        {outside(builder, value, attributes.getAttribute(llvm::Attribute::Range).getRange()),
         "a value outside its range attribute"});
  }
  if (attributes.hasAttribute(llvm::Attribute::NonNull) || attributes.getDereferenceableBytes() > 0)
    rules.push_back({builder.CreateIsNull(value), kNull});
  if (attributes.getNoFPClass() != llvm::fcNone && value->getType()->isFPOrFPVectorTy()) {
    rules.push_back({builder.createIsFPClass(value, attributes.getNoFPClass()),
                     "a NaN or an infinity under fast-math (nofpclass)"});
  }
  return rules;
}

Rules poison_rules(IrBuilder& builder, Instruction& instruction) {
  using namespace llvm::Intrinsic;
  Rules rules;
  const auto operand = [&](int i) { return instruction.getOperand(i); };
  switch (instruction.getOpcode()) {
    case Instruction::Add:
      add_overflow_rules(builder, instruction, sadd_with_overflow, uadd_with_overflow, rules);
      break;
    case Instruction::Sub:
      add_overflow_rules(builder, instruction, ssub_with_overflow, usub_with_overflow, rules);
      break;
    case Instruction::Mul:
      add_overflow_rules(builder, instruction, smul_with_overflow, umul_with_overflow, rules);
      break;
    case Instruction::SDiv:
    case Instruction::UDiv:
      if (instruction.isExact()) {
        const bool has_sign = instruction.getOpcode() == Instruction::SDiv;
        Value* remainder = builder.CreateBinOp(has_sign ? Instruction::SRem : Instruction::URem,
                                               operand(0), operand(1));
        rules.push_back({builder.CreateIsNotNull(remainder), kInexact});
      }
      break;
    case Instruction::Or:
      if (llvm::cast<llvm::PossiblyDisjointInst>(instruction).isDisjoint()) {
        rules.push_back({builder.CreateIsNotNull(builder.CreateAnd(operand(0), operand(1))),
                         "shared bits under disjoint"});
      }
      break;
    case Instruction::ICmp:
      if (instruction.hasPoisonGeneratingFlags() && operand(0)->getType()->isIntOrIntVectorTy()) {
        rules.push_back({builder.CreateIsNeg(builder.CreateXor(operand(0), operand(1))),
                         "different signs under samesign"});
      }
      break;
    default: break;
  }
  // No object is so large that a negative offset would not wrap.
  if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&instruction);
      step != nullptr && step->hasNoUnsignedWrap() && !step->hasAllZeroIndices()) {
    Value* offset = llvm::emitGEPOffset(&builder, instruction.getDataLayout(), &instruction, true);
    rules.push_back({builder.CreateIsNeg(offset), kUnsignedOverflow});
  }
  if (instruction.isShift()) add_shift_rules(builder, instruction, rules);
  if (instruction.isCast()) add_cast_rules(builder, instruction, rules);
  if (converts_to_integer(instruction))
    rules.push_back({out_of_integer_range(builder, instruction), kBadConversion});
  if (llvm::isa<llvm::FPMathOperator>(instruction))
    add_fast_math_rules(builder, instruction, rules);
  if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    add_intrinsic_rules(builder, *call, rules);
  }
  if (instruction.hasMetadata(llvm::LLVMContext::MD_nonnull))
    rules.push_back({builder.CreateIsNull(&instruction), kNull});
  if (const llvm::MDNode* range = instruction.getMetadata(llvm::LLVMContext::MD_range)) {
    for (unsigned i = 0; i < range->getNumOperands(); i += 2) {
      const auto bound = [&](unsigned k) {
        return llvm::mdconst::extract<llvm::ConstantInt>(range->getOperand(k))->getValue();
      };
      Value* misses = outside(builder, &instruction, {bound(i), bound(i + 1)});
      if (i == 0) rules.push_back({misses, "a value outside its !range"});
      rules.back().holds = i == 0 ? misses : builder.CreateAnd(rules.back().holds, misses);
    }
  }
  return rules;
}

}  // namespace modcheck
