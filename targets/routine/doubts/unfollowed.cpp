#include "targets/routine/doubts/unfollowed.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

#include "targets/routine/doubts/accesses.h"
#include "targets/routine/doubts/aliasing.h"
#include "targets/routine/ir_reach.h"

namespace modcheck {

namespace {

/// True for arithmetic on a pointer, and for an index that is not plainly inside its array. A
/// constant table that is a whole object is left to the checks at run time.
bool may_step_astray(const llvm::Instruction& instruction) {
  const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
  if (step == nullptr || step->hasAllZeroIndices()) return false;
  const auto* table = llvm::dyn_cast<llvm::GlobalVariable>(step->getPointerOperand());
  if (is_constant(table) && table->getValueType() == step->getSourceElementType()) return false;
  const auto* first = llvm::dyn_cast<llvm::Constant>(step->getOperand(1));
  if (first == nullptr || !first->isNullValue()) return true;
  const auto* array = llvm::dyn_cast<llvm::ArrayType>(step->getSourceElementType());
  const auto* index = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(2));
  return array != nullptr && (index == nullptr || index->uge(array->getNumElements()));
}

/// No check at run time sees the address that these use, or the room that they need.
bool is_unchecked_operation(const llvm::Instruction& instruction) {
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::IndirectBrInst,
                   llvm::VAArgInst>(instruction) ||
         (variable != nullptr && !llvm::isa<llvm::Constant>(variable->getArraySize()));
}

/// True if no check at run time sees the callee's type, or what it does with a pointer.
bool is_unchecked_call(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || call->doesNotReturn() || llvm::isa<llvm::MemIntrinsic>(call) ||
      llvm::isAssumeLikeIntrinsic(call))
    return false;
  const llvm::Function* callee = call->getCalledFunction();
  if (callee == nullptr && !call->isInlineAsm()) return true;
  // These make exceptions.
  static const llvm::Regex kTrusted("^(__cxa_|_ZNSt)");
  static const llvm::Regex kSetsOneNumber("^((frexp|modf)[fl]?$|_ZSt.(frexp|modf))");
  const llvm::StringRef name = callee != nullptr ? callee->getName() : "";
  const bool sets_one_number = kSetsOneNumber.match(name);
  if (callee != nullptr && !sets_one_number && (!callee->isDeclaration() || kTrusted.match(name)))
    return false;
  // Its own caller is looked at.
  if (sets_one_number && kSetsOneNumber.match(call->getFunction()->getName())) return false;
  return llvm::any_of(call->args(), [&](const llvm::Use& argument) {
    return argument->getType()->isPtrOrPtrVectorTy() &&
           !(sets_one_number && llvm::isa<llvm::AllocaInst>(argument->stripPointerCasts()));
  });
}

/// True for an intrinsic that may be undefined for some operands, and has no check.
bool is_unknown_intrinsic(const llvm::Instruction& instruction) {
  static const llvm::Regex kKnown(
      "^llvm\\.(abs|ct(lz|tz|pop)|bswap|bitreverse|fsh[lr]|[su](min|max|cmp)|[su](add|sub)\\.sat|"
      "[su](add|sub|mul)\\.with|fpto[su]i\\.sat|ll?(round|rint)|frexp|modf|is|expect|vector\\."
      "reduce|"
      "eh|x86)\\.");
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && !call->getType()->isVoidTy() && !call->getType()->isFPOrFPVectorTy() &&
         !call->isAssumeLikeIntrinsic() && !kKnown.match(call->getCalledFunction()->getName());
}

bool recurses(llvm::Function& entry) {
  llvm::CallGraph graph(*entry.getParent());
  for (auto group = llvm::scc_begin(graph[&entry]); !group.isAtEnd(); ++group) {
    if (group.hasCycle()) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> why_unfollowed_doubtful(llvm::Function& entry, bool checks_types) {
  constexpr auto kUnfollowed = "the code uses pointers to variables where no formula follows them";
  if (recurses(entry)) return "the code recurses, and may overflow a stack in another build";
  for (const llvm::Function* function : definitions_reached_from(entry)) {
    if (llvm::any_of(llvm::instructions(*function), is_large_variable))
      return "the code has a variable that may overflow a stack";
    if (llvm::any_of(llvm::instructions(*function), may_step_astray) ||
        llvm::any_of(llvm::instructions(*function), is_unchecked_operation))
      return kUnfollowed;
    if (llvm::any_of(llvm::instructions(*function), is_unchecked_call))
      return "the code calls through a pointer, or passes one to a library, where no formula "
             "follows";
    if (llvm::any_of(llvm::instructions(*function), is_unknown_intrinsic))
      return "the code calls an intrinsic that may be undefined where no run shows it";
  }
  const PointerOrigins origins(entry);
  for (const Access& access : accesses_reached_from(entry, origins)) {
    const auto is_doubtful = [&](const Origin& origin) {
      return (origin.is_kept && is_local(origin.object)) ||
             (access.writes && is_constant(origin.object));
    };
    if (llvm::any_of(access.origins, is_doubtful)) return kUnfollowed;
  }
  return checks_types ? why_metadata_doubtful(entry, origins) : std::nullopt;
}

}  // namespace modcheck
