#include "targets/routine/checks/undef.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "targets/routine/ir_module.h"

namespace modcheck {

namespace {

using llvm::APInt;
using llvm::dyn_cast;
using llvm::Instruction;

/// 0 for what is neither a number nor a vector of numbers.
unsigned bit_count(const llvm::Type* type) {
  return type->isScalableTy() ? 0 : type->getPrimitiveSizeInBits().getFixedValue();
}

APInt undef_bits(const llvm::Constant& constant) {
  const unsigned width = constant.getType()->getScalarSizeInBits();
  APInt bits(bit_count(constant.getType()), 0);
  for (unsigned i = 0; i * width < bits.getBitWidth(); ++i) {
    const llvm::Constant* lane =
        constant.getType()->isVectorTy() ? constant.getAggregateElement(i) : &constant;
    if (llvm::isa<llvm::UndefValue>(lane)) bits.setBits(i * width, (i + 1) * width);
  }
  return bits;
}

/// Which bits of the user's result are open, if these bits of one operand are.
APInt open_in_result(const llvm::Use& use, APInt open) {
  const auto& user = *llvm::cast<Instruction>(use.getUser());
  const unsigned size = bit_count(user.getType());
  const unsigned width = use->getType()->getScalarSizeInBits();
  const bool is_first = use.getOperandNo() == 0;
  const auto* other =
      dyn_cast<llvm::Constant>(user.getOperand(is_first ? user.getNumOperands() - 1 : 0));
  const auto* number = llvm::dyn_cast_or_null<llvm::ConstantInt>(other);
  const bool is_scalar = !user.getType()->isVectorTy();
  const uint64_t amount = number != nullptr ? number->getLimitedValue() : ~uint64_t{0};
  switch (user.getOpcode()) {
    case Instruction::BitCast:
    case Instruction::PHI: return open;
    case Instruction::Select: return is_first ? APInt::getAllOnes(size) : open;
    case Instruction::Trunc:
    case Instruction::ZExt: return is_scalar ? open.zextOrTrunc(size) : APInt::getAllOnes(size);
    case Instruction::Shl:
    case Instruction::LShr:
      if (!is_first || !is_scalar || amount >= size) break;
      return user.getOpcode() == Instruction::Shl ? open.shl(amount) : open.lshr(amount);
    case Instruction::And:
    case Instruction::Or:
      if (number == nullptr || !is_scalar) return open;
      return open &
             (user.getOpcode() == Instruction::And ? number->getValue() : ~number->getValue());
    case Instruction::ExtractElement:
      if (!is_first || amount >= open.getBitWidth() / width) break;
      return open.extractBits(width, amount * width);
    case Instruction::InsertElement:
      if (!is_first || amount >= size / width) break;
      open.insertBits(APInt(width, 0), amount * width);
      return open;
    case Instruction::ShuffleVector: {
      const int lanes = static_cast<int>(open.getBitWidth() / width);
      APInt result(size, 0);
      for (const auto [i, chosen] :
           llvm::enumerate(llvm::cast<llvm::ShuffleVectorInst>(user).getShuffleMask())) {
        const int lane = chosen - (is_first ? 0 : lanes);
        if (lane >= 0 && lane < lanes)
          result.insertBits(open.extractBits(width, lane * width), i * width);
      }
      return result;
    }
    default: break;
  }
  return APInt::getAllOnes(size);
}

/// Follows open bits from one use to all that they reach.
class Flow {
 public:
  bool can_be_frozen(const llvm::Use& use, const APInt& open) {
    follow(use, open);
    return ends_ <= 1 && is_masked_;
  }

 private:
  void follow(const llvm::Use& use, const APInt& open) {
    constexpr int kMostSteps = 2000;
    const auto& user = *llvm::cast<Instruction>(use.getUser());
    if (open.isZero() || ends_ > 1) return;
    if (llvm::isa<llvm::ReturnInst, llvm::FreezeInst>(user)) {
      // Any caller but the entry may use the result twice.
      const llvm::Function& function = *user.getFunction();
      const auto* caller =
          function.hasOneUse() ? dyn_cast<Instruction>(function.user_back()) : nullptr;
      const bool is_last = caller != nullptr && caller->getFunction()->getName() == kEntry &&
                           !function.hasRetAttribute(llvm::Attribute::NoUndef);
      ends_ += is_last || llvm::isa<llvm::FreezeInst>(user) ? 1 : 2;
      return;
    }
    const auto* call = dyn_cast<llvm::CallBase>(&user);
    if (bit_count(user.getType()) == 0 || (call != nullptr && call->getIntrinsicID() == 0) ||
        ++steps_ > kMostSteps) {
      ends_ = 2;
      return;
    }
    is_masked_ = is_masked_ || user.isBitwiseLogicOp() || user.isShift() ||
                 llvm::isa<llvm::BitCastInst, llvm::TruncInst>(user) ||
                 user.getOpcode() == Instruction::Mul;
    // An open divisor may be zero, whatever becomes of the quotient.
    if (user.isIntDivRem()) ++ends_;
    const APInt result = open_in_result(use, open);
    for (const llvm::Use& next : user.uses()) follow(next, result);
  }

  int ends_ = 0;
  int steps_ = 0;
  bool is_masked_ = false;
};

}  // namespace

void freeze_masked_undef(llvm::Function& function) {
  for (Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::PHINode, llvm::FreezeInst>(instruction)) continue;
    for (llvm::Use& use : instruction.operands()) {
      const auto* constant = dyn_cast<llvm::Constant>(use.get());
      if (constant == nullptr || bit_count(use->getType()) == 0 ||
          llvm::isa<llvm::PoisonValue>(constant) || llvm::isa<llvm::ConstantExpr>(constant) ||
          constant->containsPoisonElement())
        continue;
      if (Flow().can_be_frozen(use, undef_bits(*constant)))
        use.set(llvm::IRBuilder<>(&instruction).CreateFreeze(use));
    }
  }
}

}  // namespace modcheck
