#include "targets/llvm/promises.h"

#include <fmt/format.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "targets/llvm/ir_reach.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::MemoryLocation;
using llvm::Value;
using Reason = std::optional<std::string>;

constexpr std::array kMemoryPromises{llvm::Attribute::Memory, llvm::Attribute::ReadNone,
                                     llvm::Attribute::ReadOnly, llvm::Attribute::WriteOnly,
                                     llvm::Attribute::Initializes};

struct Access {
  const Instruction* instruction;
  MemoryLocation place;
  bool writes;

  const Value* object() const { return llvm::getUnderlyingObject(place.Ptr); }
};

bool is_constant(const Value* object) {
  const auto* global = dyn_cast<llvm::GlobalVariable>(object);
  return global != nullptr && global->isConstant();
}

/// Those of the function and its callees, but for reads of constants.
std::vector<Access> accesses_reached_from(const llvm::Function& entry) {
  std::vector<Access> accesses;
  for (const llvm::Function* function : definitions_reached_from(entry)) {
    for (const Instruction& instruction : llvm::instructions(*function)) {
      if (const auto place = MemoryLocation::getOrNone(&instruction))
        accesses.push_back({&instruction, *place, !llvm::isa<llvm::LoadInst>(instruction)});
      if (const auto* fill = dyn_cast<llvm::MemIntrinsic>(&instruction))
        accesses.push_back({fill, MemoryLocation::getForDest(fill), true});
      if (const auto* copy = dyn_cast<llvm::MemTransferInst>(&instruction))
        accesses.push_back({copy, MemoryLocation::getForSource(copy), false});
    }
  }
  std::erase_if(accesses, [](const Access& access) {
    return !access.writes && is_constant(access.object());
  });
  return accesses;
}

/// What `promises` say that the function does not do with the memory that it is given, yet it may.
const char* broken_memory_promise(const llvm::Function& function, llvm::AttributeList promises) {
  using A = llvm::Attribute;
  const auto may_point = [](const llvm::Argument& argument) {
    return argument.getType()->isPtrOrPtrVectorTy() || argument.getType()->isAggregateType();
  };
  const auto is_promise = [](llvm::AttributeSet attributes) {
    return llvm::any_of(kMemoryPromises, [&](auto kind) { return attributes.hasAttribute(kind); });
  };
  if (llvm::none_of(function.args(), may_point) || llvm::none_of(promises, is_promise))
    return nullptr;
  const llvm::MemoryEffects effects = promises.getMemoryEffects();
  for (const Access& access : accesses_reached_from(function)) {
    const auto* argument = dyn_cast<llvm::Argument>(access.object());
    if (llvm::isa<llvm::AllocaInst>(access.object()) ||
        (argument != nullptr && argument->hasByValAttr()))
      continue;
    const bool is_given = argument != nullptr && argument->getParent() == &function;
    // A pointer whose origin is not plain may be any argument, or none.
    const auto says = [&](A::AttrKind kind) {
      return is_given ? promises.hasParamAttr(argument->getArgNo(), kind)
                      : promises.hasAttrSomewhere(kind);
    };
    llvm::ModRefInfo allowed = effects.getModRef(llvm::IRMemLocation::ArgMem);
    if (!is_given) allowed &= effects.getModRef(llvm::IRMemLocation::Other);
    if (access.writes && (!llvm::isModSet(allowed) || says(A::ReadNone) || says(A::ReadOnly)))
      return "write memory";
    if (!access.writes && (!llvm::isRefSet(allowed) || says(A::ReadNone) || says(A::WriteOnly) ||
                           says(A::Initializes)))
      return "read memory";
  }
  return nullptr;
}

bool keeps(const llvm::Argument& argument) {
#if LLVM_VERSION_MAJOR >= 21
  return llvm::PointerMayBeCaptured(&argument, true);
#else
  return llvm::PointerMayBeCaptured(&argument, true, true);
#endif
}

bool recurses(const llvm::Function& function) {
  const std::vector<llvm::Function*> reached = definitions_reached_from(function);
  return llvm::any_of(function.users(), [&](const llvm::User* user) {
    const auto* call = dyn_cast<llvm::CallBase>(user);
    return call != nullptr && llvm::is_contained(reached, call->getFunction());
  });
}

const char* broken_promise(const llvm::Function& function) {
  const auto breaks_no_capture = [](const llvm::Argument& argument) {
    return argument.hasNoCaptureAttr() && keeps(argument);
  };
  const auto may_trap = [](const Instruction& instruction) {
    return !llvm::isa<llvm::ReturnInst, llvm::PHINode>(instruction) &&
           !llvm::isSafeToSpeculativelyExecute(&instruction);
  };
  if (llvm::any_of(function.args(), breaks_no_capture)) return "keep a pointer";
  if (function.returnDoesNotAlias()) return "return an alias";
  if (function.doesNotRecurse() && recurses(function)) return "recurse";
  if (function.isSpeculatable() && llvm::any_of(llvm::instructions(function), may_trap))
    return "be undefined";
  for (const llvm::User* user : function.users()) {
    const auto* call = dyn_cast<llvm::CallBase>(user);
    if (call == nullptr || call->getCalledFunction() != &function) continue;
    if (const char* deed = broken_memory_promise(function, call->getAttributes())) return deed;
  }
  return broken_memory_promise(function, function.getAttributes());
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

bool may_overlap(const Access& one, const Access& other) {
  const auto is_private = [](const Value* object) {
    return llvm::isa<llvm::AllocaInst>(object) &&
           llvm::isAllocaPromotable(llvm::cast<llvm::AllocaInst>(object));
  };
  if (one.object() != other.object()) {
    return !is_private(one.object()) && !is_private(other.object()) &&
           !(llvm::isa<llvm::AllocaInst>(one.object()) &&
             llvm::isa<llvm::AllocaInst>(other.object()));
  }
  const auto precedes = [](const Access& low, const Access& high) {
    const std::optional<int64_t> gap = high.place.Ptr->getPointerOffsetFrom(
        low.place.Ptr, low.instruction->getModule()->getDataLayout());
    return gap && low.place.Size.hasValue() && !low.place.Size.isScalable() &&
           std::cmp_greater_equal(*gap, low.place.Size.getValue().getFixedValue());
  };
  return !precedes(one, other) && !precedes(other, one);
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

Reason why_aliasing_doubtful(const llvm::Function& entry) {
  std::vector<Access> accesses = accesses_reached_from(entry);
  std::erase_if(accesses, [](const Access& access) { return !access.place.AATags; });
  constexpr size_t kMostAccesses = 4000;
  if (accesses.size() > kMostAccesses) return "it has too much alias metadata to check";
  const llvm::TargetLibraryInfoImpl functions(llvm::Triple(entry.getParent()->getTargetTriple()));
  const llvm::TargetLibraryInfo library(functions);
#if LLVM_VERSION_MAJOR >= 20
  llvm::TypeBasedAAResult by_type(false);
#else
  llvm::TypeBasedAAResult by_type;
#endif
  llvm::ScopedNoAliasAAResult by_scope;
  llvm::AAResults metadata(library);
  metadata.addAAResult(by_type);
  metadata.addAAResult(by_scope);
  for (const Access& write : accesses) {
    const auto is_wrongly_apart = [&](const Access& other) {
      return may_overlap(write, other) && metadata.isNoAlias(write.place, other.place);
    };
    if (write.writes && llvm::any_of(accesses, is_wrongly_apart))
      return "alias metadata keeps apart two accesses that may overlap";
  }
  return std::nullopt;
}

}  // namespace modcheck
