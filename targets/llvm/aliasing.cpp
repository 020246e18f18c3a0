#include "targets/llvm/aliasing.h"

#include <fmt/format.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/Regex.h>

#include "targets/llvm/accesses.h"
#include "targets/llvm/ir_reach.h"

namespace modcheck {

namespace {

using Reason = std::optional<std::string>;

constexpr size_t kMostAccesses = 4000;
constexpr auto kTooMany = "it has too many promises about aliases to check";

bool is_restricted(const llvm::Argument& argument) {
  const auto restricts = [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    return call != nullptr && call->getCalledFunction() == argument.getParent() &&
           call->paramHasAttr(argument.getArgNo(), llvm::Attribute::NoAlias);
  };
  return llvm::any_of(argument.getParent()->users(), restricts);
}

bool has_dead_arguments(const llvm::Function& function) {
  const auto says_so = [](llvm::AttributeSet attributes) {
    return llvm::StringRef(attributes.getAsString()).contains("dead_on_return");
  };
  return llvm::any_of(function.getAttributes(), says_so) ||
         llvm::any_of(function.users(), [&](const llvm::User* user) {
           const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
           return call != nullptr && llvm::any_of(call->getAttributes(), says_so);
         });
}

/// True for a use that marks a variable's life, or shows that it is a parameter or the result.
bool shows_lifetime(const llvm::User* user) {
  if (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator>(user))
    return llvm::any_of(user->users(), shows_lifetime);
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
    return llvm::isa<llvm::Argument>(store->getValueOperand());
  return llvm::isa<llvm::LoadInst>(user)
             ? llvm::any_of(user->users(), llvm::IsaPred<llvm::ReturnInst>)
             : llvm::cast<llvm::Instruction>(user)->isLifetimeStartOrEnd();
}

/// Clang marks no end to the life of a compound literal, of an argument's temporary, or of a
/// variable that a jump may pass.
bool has_unmarked_end(const llvm::Value* object) {
  return llvm::isa_and_nonnull<llvm::AllocaInst>(object) &&
         llvm::none_of(object->users(), shows_lifetime);
}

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

bool recurses(llvm::Function& entry) {
  llvm::CallGraph graph(*entry.getParent());
  for (auto group = llvm::scc_begin(graph[&entry]); !group.isAtEnd(); ++group) {
    if (group.hasCycle()) return true;
  }
  return false;
}

Reason why_restriction_doubtful(const llvm::Argument& restricted, const PointerOrigins& outer) {
  const llvm::Function& function = *restricted.getParent();
  std::vector<Access> through;
  std::vector<Access> beside;
  for (Access& access : accesses_reached_from(function, PointerOrigins(function))) {
    bool is_through = false;
    bool is_beside = false;
    for (const Origin& origin : access.origins) {
      is_through |= origin.object == nullptr || origin.object == &restricted;
      is_beside |= origin.object != &restricted && !is_local(origin.object);
    }
    access.origins = outer.of(access.place.Ptr);
    if (is_through) through.push_back(access);
    if (is_beside) beside.push_back(access);
  }
  if (through.size() + beside.size() > kMostAccesses) return kTooMany;
  for (const Access& one : through) {
    const auto conflicts = [&](const Access& other) {
      return (one.writes || other.writes) && one.may_overlap(other);
    };
    if (llvm::any_of(beside, conflicts))
      return fmt::format("a restricted pointer of {} may have an alias",
                         llvm::demangle(function.getName()));
  }
  return std::nullopt;
}

Reason why_metadata_doubtful(const llvm::Function& entry, const PointerOrigins& origins) {
  std::vector<Access> accesses = accesses_reached_from(entry, origins);
  std::erase_if(accesses, [](const Access& access) { return !access.place.AATags; });
  // A call's metadata speaks for all that the callee does.
  for (const llvm::Function* function : definitions_reached_from(entry)) {
    for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
      if (accesses.size() > kMostAccesses) return kTooMany;
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr || call->getCalledFunction() == nullptr || !call->getAAMetadata())
        continue;
      for (Access& access : accesses_reached_from(*call->getCalledFunction(), origins)) {
        access.place.AATags = call->getAAMetadata();
        accesses.push_back(std::move(access));
      }
    }
  }
  AliasMetadata metadata(*entry.getParent());
  for (const Access& write : accesses) {
    const auto is_wrongly_apart = [&](const Access& other) {
      return write.may_overlap(other) && metadata.keeps_apart(write, other);
    };
    if (write.writes && llvm::any_of(accesses, is_wrongly_apart))
      return "alias metadata keeps apart two accesses that may overlap";
  }
  return std::nullopt;
}

}  // namespace

Reason why_unfollowed_doubtful(llvm::Function& entry, bool checks_types) {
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
  }
  const PointerOrigins origins(entry);
  for (const Access& access : accesses_reached_from(entry, origins)) {
    const auto is_kept = [](const Origin& origin) {
      return origin.is_kept && is_local(origin.object);
    };
    if (llvm::any_of(access.origins, is_kept)) return kUnfollowed;
  }
  return checks_types ? why_metadata_doubtful(entry, origins) : std::nullopt;
}

Reason why_aliasing_doubtful(const llvm::Function& entry, bool is_from_clang) {
  const PointerOrigins origins(entry);
  for (const llvm::Function* function : definitions_reached_from(entry)) {
    if (!is_from_clang && has_dead_arguments(*function))
      return "the effect of the attribute dead_on_return is not known";
    for (const llvm::Argument& argument : function->args()) {
      // Clang gives a result a place of its own.
      if (!is_restricted(argument) || (is_from_clang && argument.hasStructRetAttr())) continue;
      if (Reason reason = why_restriction_doubtful(argument, origins)) return reason;
    }
  }
  if (!is_from_clang) return why_metadata_doubtful(entry, origins);
  for (const Access& access : accesses_reached_from(entry, origins)) {
    for (const Origin& origin : access.origins) {
      if (origin.may_leave_part)
        return "the code may move a pointer out of a part of a larger object";
      if (origin.is_kept && has_unmarked_end(origin.object))
        return "the code may use an object after its block";
    }
  }
  return std::nullopt;
}

}  // namespace modcheck
