#include "targets/routine/checks/ubsan_traps.h"

#include <llvm/IR/IntrinsicInst.h>

#include "targets/routine/checks/explicit_checks.h"

namespace modcheck {
namespace {

/// Clang's SanitizerHandler numbers.
enum Handler : uint8_t {
  kAdd = 0,
  kUnreachable = 1,
  kDivision = 3,
  kFloatCast = 5,
  kBuiltin = 8,
  kInvalidLoad = 10,
  kMissingReturn = 11,
  kMultiply = 12,
  kNegate = 13,
  kBounds = 18,
  kShift = 20,
  kSubtract = 21,
  kNullPointer = 22,
  kArrayLength = 24,
};

const char* cause_of(uint64_t handler) {
  switch (handler) {
    case kAdd:
    case kMultiply:
    case kNegate:
    case kSubtract: return kSignedOverflow;
    case kUnreachable: return kReachesUnreachable;
    case kFloatCast: return kBadConversion;
    case kBuiltin: return "invalid argument to a built-in function";
    case kInvalidLoad: return "invalid bool or enum value";
    case kMissingReturn: return "the function ends without returning a value";
    case kBounds: return "array index out of bounds";
    case kShift: return kBadShift;
    case kNullPointer: return "a null pointer is dereferenced";
    case kArrayLength: return "an array whose length is not positive";
    default: return "undefined behaviour";
  }
}

std::optional<uint64_t> trap_handler(const llvm::BasicBlock& block) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&block.front());
  if (call == nullptr || call->getIntrinsicID() != llvm::Intrinsic::ubsantrap) return std::nullopt;
  return llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue();
}

/// Shows `visit` each branch to a trap, and then removes the branch. A trap that is reached in any
/// other way stays, and is found as an abort.
template <class Visit>
void bypass_traps(llvm::Module& module, Visit visit) {
  for (llvm::Function& function : module) {
    for (llvm::BasicBlock& block : function) {
      auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
      if (branch == nullptr || !branch->isConditional()) continue;
      const std::optional<uint64_t> handler = trap_handler(*branch->getSuccessor(1));
      if (!handler || !branch->hasMetadata(llvm::LLVMContext::MD_nosanitize)) continue;
      llvm::IRBuilder<> builder(branch);
      visit(builder, *branch, *handler);
      builder.CreateBr(branch->getSuccessor(0));
      branch->eraseFromParent();
    }
  }
}

}  // namespace

void ignore_ubsan_traps(llvm::Module& module) {
  bypass_traps(module, [](llvm::IRBuilder<>&, llvm::BranchInst&, uint64_t) {});
}

void convert_ubsan_traps(llvm::Module& module, SiteMaker& sites) {
  bypass_traps(module, [&](llvm::IRBuilder<>& builder, llvm::BranchInst& branch, uint64_t handler) {
    // The division's own checks tell a zero divisor from an overflow, and know the platform.
    if (handler == kDivision) return;
    const SiteId site = sites.add(Hazard::Undefined, cause_of(handler), branch);
    emit_check(builder, builder.CreateSelect(branch.getCondition(), builder.getInt32(0),
                                             builder.getInt32(site)));
  });
}

}  // namespace modcheck
