#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "targets/front/ptx/ptx_instruction.h"
#include "targets/front/ptx/ptx_passes.h"

namespace modcheck {

namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// A short block of arithmetic between a branch and a join. No division of PTX's can trap.
bool is_plain_arm(const BasicBlock& arm) {
  constexpr int kLongestArm = 100;
  int length = 0;
  return arm.getSinglePredecessor() != nullptr && arm.getSingleSuccessor() != nullptr &&
         llvm::none_of(arm, [&](const Instruction& instruction) {
           return ++length > kLongestArm || instruction.mayReadOrWriteMemory() ||
                  instruction.mayHaveSideEffects() ||
                  llvm::isa<llvm::PHINode, llvm::IntToPtrInst>(instruction);
         });
}

/// Runs both arms, and selects. Compilers branch so around a 64-bit division, on its operands.
void flatten_branch(BasicBlock& block) {
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  if (branch == nullptr || !branch->isConditional()) return;
  // For each way: the block that leads to the join, and the join.
  std::array<std::pair<BasicBlock*, BasicBlock*>, 2> ways;
  for (const unsigned i : {0, 1}) {
    BasicBlock* next = branch->getSuccessor(i);
    ways[i] =
        is_plain_arm(*next) ? std::pair(next, next->getSingleSuccessor()) : std::pair(&block, next);
  }
  BasicBlock* join = ways[0].second;
  if (join != ways[1].second || ways[0].first == ways[1].first) return;
  for (BasicBlock* arm : llvm::make_first_range(ways)) {
    if (arm != &block)
      block.splice(branch->getIterator(), arm, arm->begin(), arm->getTerminator()->getIterator());
  }
  llvm::IRBuilder<> builder(branch);
  for (llvm::PHINode& phi : join->phis()) {
    Value* choice =
        builder.CreateSelect(branch->getCondition(), phi.getIncomingValueForBlock(ways[0].first),
                             phi.getIncomingValueForBlock(ways[1].first));
    for (BasicBlock* from : llvm::make_first_range(ways)) phi.removeIncomingValue(from, false);
    phi.addIncoming(choice, &block);
  }
  builder.CreateBr(join);
  branch->eraseFromParent();
  for (BasicBlock* arm : llvm::make_first_range(ways)) {
    if (arm != &block) arm->eraseFromParent();
  }
  // Only a short block is moved, or a long chain of joins would be moved once for each.
  if (is_plain_arm(*join)) llvm::MergeBlockIntoPredecessor(join);
}

ValueSet maybe_unspecified(llvm::Function& function) {
  ValueSet values;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::SelectInst>(instruction) &&
        llvm::isa<llvm::PoisonValue>(instruction.getOperand(1)))
      spread(values, &instruction, [](llvm::Use&) { return true; });
  }
  return values;
}

}  // namespace

void confine_unspecified_values(llvm::Function& function) {
  const ValueSet in_doubt = maybe_unspecified(function);
  std::vector<llvm::WeakVH> blocks;
  for (BasicBlock* block : llvm::post_order(&function)) {
    if (in_doubt.contains(block->getTerminator())) blocks.emplace_back(block);
  }
  for (Value* block : blocks) {
    if (block != nullptr) flatten_branch(*llvm::cast<BasicBlock>(block));
  }

  ValueSet values = maybe_unspecified(function);
  for (Instruction& instruction : llvm::instructions(function)) {
    if (!instruction.isBinaryOp() || !values.contains(&instruction)) continue;
    llvm::IRBuilder<> builder(&instruction);
    const unsigned opcode = instruction.getOpcode();
    Value* known = instruction.getOperand(0);
    Value* doubtful = instruction.getOperand(1);
    // The result stays unspecified, since the test for a zero divisor sees the divisor as it was.
    if (instruction.isIntDivRem() && values.contains(doubtful)) {
      instruction.setOperand(
          1, harmless_divisor(builder, builder.CreateFreeze(doubtful),
                              opcode == Instruction::SDiv || opcode == Instruction::SRem));
    }
    if (!instruction.getType()->isIntegerTy(1) ||
        (opcode != Instruction::And && opcode != Instruction::Or))
      continue;
    if (values.contains(known)) std::swap(known, doubtful);
    if (values.contains(known)) continue;
    Value* lazy = opcode == Instruction::And ? builder.CreateLogicalAnd(known, doubtful)
                                             : builder.CreateLogicalOr(known, doubtful);
    values.insert(lazy);
    instruction.replaceAllUsesWith(lazy);
  }
}

}  // namespace modcheck
