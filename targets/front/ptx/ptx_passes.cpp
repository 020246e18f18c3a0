#include "targets/front/ptx/ptx_passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

/// A value that is the same in every respect, or null.
Value* plainer_value(Instruction& instruction) {
  if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) return phi->hasConstantValue();
  if (auto* choice = dyn_cast<llvm::SelectInst>(&instruction)) {
    const auto* condition = dyn_cast<llvm::ConstantInt>(choice->getCondition());
    if (condition == nullptr) return nullptr;
    Value* chosen = choice->getOperand(condition->isOne() ? 1 : 2);
    return llvm::isa<llvm::PoisonValue>(chosen) ? nullptr : chosen;
  }
  if (llvm::isa<llvm::BitCastInst, llvm::TruncInst, llvm::AddrSpaceCastInst>(instruction)) {
    auto* inner = dyn_cast<Instruction>(instruction.getOperand(0));
    if (inner != nullptr && inner->isCast() &&
        inner->getOperand(0)->getType() == instruction.getType() &&
        llvm::isa<llvm::BitCastInst, llvm::ZExtInst, llvm::SExtInst, llvm::AddrSpaceCastInst>(
            inner))
      return inner->getOperand(0);
  }
  const auto is_number = [](const Value* value) { return llvm::isa<llvm::ConstantInt>(value); };
  if (!instruction.getType()->isIntegerTy() ||
      !llvm::all_of(instruction.operand_values(), is_number))
    return nullptr;
  return llvm::dyn_cast_or_null<llvm::ConstantInt>(
      llvm::ConstantFoldInstruction(&instruction, instruction.getModule()->getDataLayout()));
}

void fold_plain_values(llvm::Function& function) {
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    for (Instruction& instruction : *block) {
      if (Value* value = plainer_value(instruction)) instruction.replaceAllUsesWith(value);
    }
  }
}

/// A load stays, since it may stray.
void remove_unused_values(llvm::Function& function) {
  ValueSet live;
  std::vector<Instruction*> pending;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (instruction.isTerminator() || instruction.mayReadOrWriteMemory() ||
        instruction.mayHaveSideEffects()) {
      live.insert(&instruction);
      pending.push_back(&instruction);
    }
  }
  while (!pending.empty()) {
    Instruction* user = pending.back();
    pending.pop_back();
    for (Value* operand : user->operand_values()) {
      auto* source = dyn_cast<Instruction>(operand);
      if (source != nullptr && live.insert(source).second) pending.push_back(source);
    }
  }
  for (Instruction& instruction : llvm::instructions(function)) {
    if (live.contains(&instruction)) continue;
    instruction.dropAllReferences();
    pending.push_back(&instruction);
  }
  for (Instruction* instruction : pending) instruction->eraseFromParent();
}

/// Most labels are only for a debugger, and most branches lead to another.
void join_straight_blocks(llvm::Function& function) {
  llvm::EliminateUnreachableBlocks(function);
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(llvm::drop_begin(function))) {
    // There are no phis yet, so any predecessor can jump straight on.
    llvm::BasicBlock* next = block.getSingleSuccessor();
    if (next == nullptr || next == &block || &block.front() != block.getTerminator()) continue;
    block.replaceAllUsesWith(next);
    block.eraseFromParent();
  }
  const llvm::ReversePostOrderTraversal<llvm::Function*> order(&function);
  for (llvm::BasicBlock* block : order) llvm::MergeBlockIntoPredecessor(block);
}

}  // namespace

void simplify_ptx(llvm::Function& function) {
  // Each round follows pointers through one more variable that holds them.
  constexpr int kMostRounds = 12;
  if (llvm::none_of(function, [](llvm::BasicBlock& block) { return !block.phis().empty(); }))
    join_straight_blocks(function);
  bool has_changed = true;
  for (int round = 0; has_changed; ++round) {
    promote_ptx_registers(function);
    fold_plain_values(function);
    has_changed = round < kMostRounds && recover_ptx_pointers(function);
    remove_unused_values(function);
    if (round < kMostRounds && split_ptx_locals(function)) has_changed = true;
  }
}

void finish_ptx(llvm::Function& function) {
  mark_doubtful_ptx_accesses(function);
  confine_unspecified_values(function);
  remove_unused_values(function);
}

}  // namespace modcheck
