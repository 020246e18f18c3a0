// Lowering leaves registers in allocas, and addresses as numbers. These passes bring a function to
// the form that a compiler gives. LLVM's own would also drop unspecified values and stray accesses.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Function.h>

namespace modcheck {

/// Promotes registers and local variables, and recovers pointers, for as long as one helps the
/// other.
void simplify_ptx(llvm::Function& function);

/// After `simplify_ptx`, and once the parameters have their types.
void finish_ptx(llvm::Function& function);

/// Replaces each alloca of an integer that is only loaded and stored by the values that it holds.
void promote_ptx_registers(llvm::Function& function);

/// Where an address is a pointer's number plus offsets, makes it that pointer plus the offsets.
/// True if it changed anything.
bool recover_ptx_pointers(llvm::Function& function);

/// Leaves a gap at each access that the CPU would not make as a GPU does.
void mark_doubtful_ptx_accesses(llvm::Function& function);

/// Cuts each local variable that is accessed only at constant places into ones that can be
/// promoted. True if it changed anything.
bool split_ptx_locals(llvm::Function& function);

/// An unspecified value is followed as poison, but on a GPU it harms only a result that depends on
/// it. This rewrites the branches, logic and divisions that poison would spoil regardless.
void confine_unspecified_values(llvm::Function& function);

using ValueSet = llvm::DenseSet<llvm::Value*>;

/// Adds `seed` to `set`, and whatever it reaches through the uses that `follows` accepts.
inline void spread(ValueSet& set, llvm::Value* seed, llvm::function_ref<bool(llvm::Use&)> follows) {
  if (!set.insert(seed).second) return;
  for (std::vector pending{seed}; !pending.empty();) {
    llvm::Value* value = pending.back();
    pending.pop_back();
    for (llvm::Use& use : value->uses()) {
      if (follows(use) && set.insert(use.getUser()).second) pending.push_back(use.getUser());
    }
  }
}

/// True if the user is an address where the operand is one: a sum, a difference or a choice.
bool keeps_address(const llvm::Use& use);

}  // namespace modcheck
