#include "targets/routine/doubts/promises.h"

#include <fmt/format.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include "targets/routine/doubts/accesses.h"
#include "targets/routine/ir_reach.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;
using Reason = std::optional<std::string>;

constexpr std::array kMemoryPromises{llvm::Attribute::Memory, llvm::Attribute::ReadNone,
                                     llvm::Attribute::ReadOnly, llvm::Attribute::WriteOnly};

/// True if `promises` allow the function to read or write this object.
bool allows(llvm::AttributeList promises, const Value* object, bool writes) {
  using A = llvm::Attribute;
  if (is_local(object) || (!writes && is_constant(object))) return true;
  const auto* given = llvm::dyn_cast_or_null<llvm::Argument>(object);
  // Any other pointer may be any argument, or none.
  const auto says = [&](A::AttrKind kind) {
    return given != nullptr ? promises.hasParamAttr(given->getArgNo(), kind)
                            : promises.hasAttrSomewhere(kind);
  };
  const llvm::MemoryEffects effects = promises.getMemoryEffects();
  llvm::ModRefInfo allowed = effects.getModRef(llvm::IRMemLocation::ArgMem);
  if (given == nullptr) allowed &= effects.getModRef(llvm::IRMemLocation::Other);
  if (says(A::ReadNone)) return false;
  return writes ? llvm::isModSet(allowed) && !says(A::ReadOnly)
                : llvm::isRefSet(allowed) && !says(A::WriteOnly);
}

/// What `promises` say that the function does not do with the memory that it is given, yet it may.
const char* broken_memory_promise(const llvm::Function& function, llvm::AttributeList promises) {
  const auto is_promise = [](llvm::AttributeSet attributes) {
    return llvm::any_of(kMemoryPromises, [&](auto kind) { return attributes.hasAttribute(kind); });
  };
  if (llvm::none_of(function.args(), may_hold_pointer) || llvm::none_of(promises, is_promise))
    return nullptr;
  for (const Access& access : accesses_reached_from(function, PointerOrigins(function))) {
    for (const Origin& origin : access.origins) {
      if (!allows(promises, origin.object, access.writes))
        return access.writes ? "write memory" : "read memory";
    }
  }
  return nullptr;
}

bool keeps_too_much(const llvm::Argument& argument, llvm::AttributeSet promises) {
#if LLVM_VERSION_MAJOR >= 21
  const auto keeps_more = [&](bool counts_result, llvm::CaptureComponents allowed) {
    return allowed != llvm::CaptureComponents::All &&
           (llvm::PointerMayBeCaptured(&argument, counts_result, llvm::CaptureComponents::All,
                                       [](llvm::CaptureComponents) { return false; }) |
            allowed) != allowed;
  };
  const llvm::CaptureInfo allowed = promises.getCaptureInfo();
  return keeps_more(true, allowed) || keeps_more(false, allowed.getOtherComponents());
#else
  return promises.hasAttribute(llvm::Attribute::NoCapture) &&
         llvm::PointerMayBeCaptured(&argument, true, true);
#endif
}

/// For the attributes of the function itself, or of a call of it.
const char* broken_pointer_promise(const llvm::Function& function, llvm::AttributeList promises) {
  for (const llvm::Argument& argument : function.args()) {
    if (argument.getType()->isPointerTy() &&
        keeps_too_much(argument, promises.getParamAttrs(argument.getArgNo())))
      return "keep a pointer";
  }
  if (promises.hasRetAttr(llvm::Attribute::NoAlias)) return "return an alias";
  return broken_memory_promise(function, promises);
}

bool recurses(const llvm::Function& function) {
  const std::vector<llvm::Function*> reached = definitions_reached_from(function);
  return llvm::any_of(function.users(), [&](const llvm::User* user) {
    const auto* call = dyn_cast<llvm::CallBase>(user);
    return call != nullptr && llvm::is_contained(reached, call->getFunction());
  });
}

const char* broken_promise(const llvm::Function& function) {
  const auto may_trap = [](const Instruction& instruction) {
    return !llvm::isa<llvm::ReturnInst, llvm::PHINode>(instruction) &&
           !llvm::isSafeToSpeculativelyExecute(&instruction);
  };
  if (function.doesNotRecurse() && recurses(function)) return "recurse";
  if (function.isSpeculatable() && llvm::any_of(llvm::instructions(function), may_trap))
    return "be undefined";
  for (const llvm::User* user : function.users()) {
    const auto* call = dyn_cast<llvm::CallBase>(user);
    if (call == nullptr || call->getCalledFunction() != &function) continue;
    if (const char* deed = broken_pointer_promise(function, call->getAttributes())) return deed;
  }
  return broken_pointer_promise(function, function.getAttributes());
}

Reason why_instruction_doubtful(const Instruction& instruction) {
  // Each is inert, or is checked here, in `why_aliasing_doubtful` or as a rule for poison.
  static const llvm::Regex kKnown(
      "^(prof|unpredictable|nontemporal|nosanitize|annotation|srcloc|DIAssignID|llvm\\.loop|"
      "heapallocsite|callee_type|fpmath|range|noundef|nonnull|align|tbaa(\\.struct)?|alias\\.scope|"
      "noalias|invariant\\.load|(amdgpu|clang|modcheck)\\..+)$");
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attached;
  instruction.getAllMetadataOtherThanDebugLoc(attached);
  llvm::SmallVector<llvm::StringRef> names;
  if (!attached.empty()) instruction.getContext().getMDKindNames(names);
  for (const unsigned kind : llvm::make_first_range(attached)) {
    if (!kKnown.match(names[kind]))
      return fmt::format("the effect of the metadata !{} is not known", names[kind].str());
  }
  const auto* load = dyn_cast<llvm::LoadInst>(&instruction);
  if (load != nullptr && load->hasMetadata(llvm::LLVMContext::MD_invariant_load) &&
      !is_constant(llvm::getUnderlyingObject(load->getPointerOperand())))
    return "an invariant load reads memory that may change";
  if (const Value* address = llvm::getLoadStorePointerOperand(&instruction)) {
    const Value* object = llvm::getUnderlyingObject(address);
    if (llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(object) &&
        object->getPointerAlignment(instruction.getModule()->getDataLayout()) <
            llvm::getLoadStoreAlignment(const_cast<Instruction*>(&instruction)))
      return "an access needs more alignment than its variable has";
  }
  const auto* call = dyn_cast<llvm::CallInst>(&instruction);
  const auto is_callers = [&](const llvm::Use& argument) {
    return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(argument)) &&
           !call->isByValArgument(argument.getOperandNo());
  };
  if (call != nullptr && call->isTailCall() && llvm::any_of(call->args(), is_callers))
    return "a tail call is given its caller's variable";
  return std::nullopt;
}

}  // namespace

Reason why_promise_doubtful(const llvm::Function& function) {
  if (const char* deed = broken_promise(function)) {
    return fmt::format("{} promises not to {}, and may", llvm::demangle(function.getName()), deed);
  }
  for (const Instruction& instruction : llvm::instructions(function)) {
    if (Reason reason = why_instruction_doubtful(instruction)) return reason;
  }
  return std::nullopt;
}

}  // namespace modcheck
