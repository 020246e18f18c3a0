#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "targets/front/ptx/ptx_gaps.h"
#include "targets/front/ptx/ptx_memory.h"
#include "targets/front/ptx/ptx_passes.h"

namespace modcheck {

namespace {

using llvm::Value;

/// A state space's own addresses are offsets into a window, which the CPU does not have.
bool is_unfollowed_address(const llvm::Instruction& instruction) {
  if (!llvm::isa<llvm::IntToPtrInst>(instruction)) return false;
  if (instruction.getType()->getPointerAddressSpace() != kPtxGeneric) return true;
  return !instruction.getOperand(0)->getType()->isIntegerTy(64);
}

/// The numbers that are made from an offset into a window, or from a part of an address.
ValueSet window_offsets(llvm::Function& function) {
  ValueSet offsets;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::PtrToIntInst>(instruction) &&
        (instruction.getOperand(0)->getType()->getPointerAddressSpace() != kPtxGeneric ||
         !instruction.getType()->isIntegerTy(64)))
      spread(offsets, &instruction, [](llvm::Use& use) { return !use->getType()->isPointerTy(); });
  }
  return offsets;
}

/// `cvta.to` has no result for an address of another space.
bool is_in_wrong_space(const llvm::Instruction& instruction, const Value* object) {
  const unsigned space = instruction.getType()->getPointerAddressSpace();
  if (space == kPtxGeneric) return false;
  if (llvm::isa<llvm::AllocaInst>(object)) return space != kPtxLocal;
  return llvm::isa<llvm::GlobalVariable, llvm::Argument>(object) &&
         object->getType()->getPointerAddressSpace() != space;
}

}  // namespace

void mark_doubtful_ptx_accesses(llvm::Function& function) {
  constexpr unsigned kLongestChain = 32;
  const ValueSet offsets = window_offsets(function);
  llvm::DenseSet<const Value*> written;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
    for (llvm::Instruction& instruction : *block) {
      const auto leave_gap = [&](const char* what) {
        llvm::IRBuilder<> builder(&instruction);
        emit_ptx_gap(builder, what);
      };
      if (is_unfollowed_address(instruction) ||
          (llvm::isa<llvm::IntToPtrInst, llvm::StoreInst>(instruction) &&
           offsets.contains(instruction.getOperand(0))))
        leave_gap("this use of an address in shared, local or constant memory");
      if (llvm::isa<llvm::AddrSpaceCastInst>(instruction) &&
          is_in_wrong_space(instruction, llvm::getUnderlyingObject(&instruction, kLongestChain)))
        leave_gap("`cvta` of an address in another state space");
      const Value* address = llvm::getLoadStorePointerOperand(&instruction);
      if (address == nullptr) continue;
      const Value* object = llvm::getUnderlyingObject(address, kLongestChain);
      if (llvm::isa<llvm::StoreInst>(instruction)) written.insert(object);
      if (instruction.hasMetadata(kNonCoherentLoad) && written.contains(object))
        leave_gap("`ld.global.nc` of an array that the kernel has written");
    }
  }
}

}  // namespace modcheck
