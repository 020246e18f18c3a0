#include "targets/routine/doubts/aliasing.h"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include "targets/routine/doubts/accesses.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/ir_reach.h"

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

/// modcheck's own entry gives each parameter a buffer of its own, which no other pointer may reach.
bool has_own_buffer(const llvm::Argument& argument, const llvm::Function& entry,
                    const PointerOrigins& origins) {
  const auto is_in_entry = [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    return call != nullptr && call->getFunction() == &entry;
  };
  return llvm::all_of(argument.getParent()->users(), is_in_entry) &&
         llvm::all_of(origins.of(&argument), [](const Origin& origin) {
           return llvm::isa_and_nonnull<llvm::Argument>(origin.object);
         });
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

/// Clang passes a pointer to AMD's kernels in another address space, and converts it in memory.
bool is_converted_argument(const llvm::Value* value) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  return load != nullptr && load->getType()->isPointerTy() &&
         llvm::isa<llvm::AllocaInst>(load->getPointerOperand()) &&
         llvm::any_of(load->getPointerOperand()->users(), [&](const llvm::User* user) {
           const llvm::Value* stored =
               llvm::isa<llvm::StoreInst>(user) ? user->getOperand(0) : nullptr;
           return llvm::isa_and_nonnull<llvm::Argument>(stored) &&
                  stored->getType()->isPointerTy() && stored->getType() != load->getType();
         });
}

/// True for a use that marks a variable's life, or shows that it is a parameter or the result.
bool shows_lifetime(const llvm::User* user) {
  if (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator>(user))
    return llvm::any_of(user->users(), shows_lifetime);
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
    return llvm::isa<llvm::Argument>(store->getValueOperand()) ||
           is_converted_argument(store->getValueOperand());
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

}  // namespace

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

Reason why_aliasing_doubtful(const llvm::Function& entry, bool is_from_clang) {
  const PointerOrigins origins(entry);
  const bool is_own_entry = is_from_clang || entry.getName() == kEntry;
  for (const llvm::Function* function : definitions_reached_from(entry)) {
    if (!is_from_clang && has_dead_arguments(*function))
      return "the effect of the attribute dead_on_return is not known";
    for (const llvm::Argument& argument : function->args()) {
      // Clang gives a result a place of its own.
      if (!is_restricted(argument) || (is_from_clang && argument.hasStructRetAttr())) continue;
      if (is_own_entry && has_own_buffer(argument, entry, origins)) continue;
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
