#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "targets/front/ptx/ptx_passes.h"
#include "targets/front/ptx/ptx_variables.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

/// Gives each number that is surely an address a pointer to the same place.
class PointerRecovery {
 public:
  explicit PointerRecovery(llvm::Function& function) {
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function))
      llvm::append_range(order_, llvm::make_pointer_range(*block));
  }

  bool run() {
    find_addresses();
    for (Instruction* instruction : order_) {
      if (spaces_.contains(instruction)) pointers_[instruction] = make_pointer(*instruction);
    }
    bool has_changed = false;
    for (Instruction* instruction : order_) {
      if (auto* phi = dyn_cast<llvm::PHINode>(instruction)) complete(*phi);
      if (instruction->getOpcode() == Instruction::Or) has_changed |= make_sum(*instruction);
    }
    for (Instruction* instruction : order_) {
      if (!llvm::isa<llvm::IntToPtrInst>(instruction) || instruction->use_empty()) continue;
      // It may have been replaced since, which the handle follows.
      Value* pointer = pointers_.lookup(instruction->getOperand(0));
      if (pointer == nullptr || pointer->getType() != instruction->getType()) continue;
      instruction->replaceAllUsesWith(pointer);
      has_changed = true;
    }
    return has_changed;
  }

 private:
  /// A choice may give one of these on a path that makes no access.
  static bool is_no_address(Value* value) {
    namespace pattern = llvm::PatternMatch;
    return pattern::match(value, pattern::m_Zero()) ||
           pattern::match(value, pattern::m_Freeze(pattern::m_Poison()));
  }

  std::optional<unsigned> space_of(Value* value) const {
    const auto found = spaces_.find(value);
    return found == spaces_.end() ? std::nullopt : std::optional(found->second);
  }

  /// The space of the address that it computes. A hopeful answer overlooks values that come later.
  std::optional<unsigned> infer_space(Instruction& instruction, bool is_hopeful) const {
    const auto operand = [&](unsigned i) { return space_of(instruction.getOperand(i)); };
    // Only a generic address needs more than 32 bits.
    const auto if_it_fits = [&](std::optional<unsigned> space) {
      const bool fits = instruction.getType()->isIntegerTy(64) ||
                        (instruction.getType()->isIntegerTy(32) && space != kPtxGeneric);
      return fits ? space : std::nullopt;
    };
    switch (instruction.getOpcode()) {
      case Instruction::PtrToInt:
        return if_it_fits(instruction.getOperand(0)->getType()->getPointerAddressSpace());
      case Instruction::Trunc:
      case Instruction::ZExt:
      case Instruction::SExt: return if_it_fits(operand(0));
      case Instruction::Add:
        return !operand(0) ? operand(1) : operand(1) ? std::nullopt : operand(0);
      case Instruction::Sub: return operand(1) ? std::nullopt : operand(0);
      case Instruction::Select:
      case Instruction::PHI: break;
      default: return std::nullopt;
    }
    std::optional<unsigned> common;
    for (llvm::Use& choice : instruction.operands()) {
      if (!keeps_address(choice) || is_no_address(choice)) continue;
      const std::optional<unsigned> space = space_of(choice);
      if (!space && is_hopeful) continue;
      if (!space || (common && common != space)) return std::nullopt;
      common = space;
    }
    return common;
  }

  /// Hopes that each loop keeps its addresses, and then drops those that it does not.
  void find_addresses() {
    for (Instruction* instruction : order_) {
      if (const std::optional<unsigned> space = infer_space(*instruction, true))
        spaces_[instruction] = *space;
    }
    for (std::vector pending = order_; !pending.empty();) {
      Instruction* instruction = pending.back();
      pending.pop_back();
      const std::optional<unsigned> hoped = space_of(instruction);
      if (!hoped || infer_space(*instruction, false) == hoped) continue;
      spaces_.erase(instruction);
      for (llvm::User* user : instruction->users())
        pending.push_back(llvm::cast<Instruction>(user));
    }
  }

  Value* pointer_or_null(Value* number, llvm::Type* type) const {
    Value* pointer = pointers_.lookup(number);
    return pointer != nullptr ? pointer : llvm::Constant::getNullValue(type);
  }

  Value* make_pointer(Instruction& number) {
    llvm::IRBuilder<> builder(&number);
    llvm::Type* type = builder.getPtrTy(spaces_.at(&number));
    const auto pointer = [&](unsigned i) { return pointer_or_null(number.getOperand(i), type); };
    if (llvm::isa<llvm::PtrToIntInst>(number)) return number.getOperand(0);
    if (number.isCast()) return pointer(0);
    if (llvm::isa<llvm::PHINode>(number)) return builder.CreatePHI(type, number.getNumOperands());
    if (llvm::isa<llvm::SelectInst>(number))
      return builder.CreateSelect(number.getOperand(0), pointer(1), pointer(2));
    const unsigned base = spaces_.contains(number.getOperand(0)) ? 0 : 1;
    Value* offset = number.getOperand(1 - base);
    if (number.getOpcode() == Instruction::Sub) offset = builder.CreateNeg(offset);
    return builder.CreatePtrAdd(pointer(base), builder.CreateSExt(offset, builder.getInt64Ty()));
  }

  void complete(llvm::PHINode& numbers) {
    if (!spaces_.contains(&numbers)) return;
    auto* pointers = llvm::cast<llvm::PHINode>(pointers_.lookup(&numbers));
    for (const llvm::Use& number : numbers.incoming_values())
      pointers->addIncoming(pointer_or_null(number, pointers->getType()),
                            numbers.getIncomingBlock(number));
  }

  /// Compilers add a small offset to an aligned address with `or`.
  bool make_sum(Instruction& either) const {
    constexpr int kLongestChain = 16;
    const llvm::DataLayout& layout = either.getModule()->getDataLayout();
    Value* pointer = pointers_.lookup(either.getOperand(0));
    if (pointer == nullptr || either.use_empty()) return false;
    const unsigned needed =
        llvm::computeKnownBits(either.getOperand(1), layout).countMaxActiveBits();
    for (int i = 0; i < kLongestChain; ++i) {
      auto* step = dyn_cast<llvm::GEPOperator>(pointer = pointer->stripPointerCasts());
      if (step == nullptr) break;
      if (llvm::computeKnownBits(step->getOperand(1), layout).countMinTrailingZeros() < needed)
        return false;
      pointer = step->getPointerOperand();
    }
    if (llvm::Log2(pointer->getPointerAlignment(layout)) < needed) return false;
    either.replaceAllUsesWith(
        llvm::IRBuilder<>(&either).CreateAdd(either.getOperand(0), either.getOperand(1)));
    return true;
  }

  std::vector<Instruction*> order_;
  llvm::DenseMap<Value*, unsigned> spaces_;
  llvm::DenseMap<Value*, llvm::WeakTrackingVH> pointers_;
};

}  // namespace

bool keeps_address(const llvm::Use& use) {
  switch (llvm::cast<Instruction>(use.getUser())->getOpcode()) {
    case Instruction::Add:
    case Instruction::PHI: return true;
    case Instruction::Sub: return use.getOperandNo() == 0;
    case Instruction::Select: return use.getOperandNo() > 0;
    default: return false;
  }
}

bool recover_ptx_pointers(llvm::Function& function) { return PointerRecovery(function).run(); }

}  // namespace modcheck
