#pragma once

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>

#include "targets/routine/doubts/pointer_origins.h"

namespace modcheck {

/// A read or a write of memory.
struct Access {
  llvm::MemoryLocation place;
  bool writes = false;
  std::vector<Origin> origins;

  bool may_overlap(const Access& other) const;
};

/// What an optimiser concludes from `!tbaa`, `!alias.scope` and `!noalias` alone.
class AliasMetadata {
 public:
  explicit AliasMetadata(const llvm::Module& module);

  bool keeps_apart(const Access& one, const Access& other) {
    return results_.isNoAlias(one.place, other.place);
  }

 private:
  llvm::TargetLibraryInfoImpl functions_;
  llvm::TargetLibraryInfo library_{functions_};
#if LLVM_VERSION_MAJOR >= 20
  llvm::TypeBasedAAResult by_type_{false};
#else
  llvm::TypeBasedAAResult by_type_;
#endif
  llvm::ScopedNoAliasAAResult by_scope_;
  llvm::AAResults results_{library_};
};

/// Those of the function and its callees.
std::vector<Access> accesses_reached_from(const llvm::Function& function,
                                          const PointerOrigins& origins);

/// True for a variable of a function, or its copy of an argument.
bool is_local(const llvm::Value* object);
bool is_constant(const llvm::Value* object);
bool is_large_variable(const llvm::Instruction& instruction);

}  // namespace modcheck
