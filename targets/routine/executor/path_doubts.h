#pragma once

#include "targets/routine/doubts/accesses.h"
#include "targets/routine/executor/check.h"
#include "targets/routine/executor/limits.h"
#include "targets/routine/executor/state.h"
#include "targets/routine/ir_locations.h"

namespace modcheck {

/// The uses of memory on the executor's paths that may be undefined, though no run would show it.
/// They end no path, so that they hide no finding.
class PathDoubts {
 public:
  PathDoubts(const llvm::Module& module, SiteMaker& sites, bool checks_types)
      : metadata_(module), sites_(sites), checks_types_(checks_types) {}

  /// For an operand that must not come from memory that was never set.
  void use(const IrState& state, const llvm::Instruction& user, Term value);
  void step(const IrState& state, const llvm::Instruction& element, Term from, Term to);
  /// For an index into an array of this length, where the whole step has led to `to`.
  void index(const IrState& state, const llvm::Instruction& element, Term index, uint64_t length,
             Term to);
  void access(const IrState& state, const llvm::Instruction& load_or_store, Term address);
  /// For an argument or a result.
  void pass(const IrState& state, const llvm::Instruction& call, Term pointer,
            llvm::AttributeSet promises);

  const std::vector<Check>& checks() const { return checks_; }
  /// Completes "the code ...", if there is any doubt.
  const std::string& some_cause() const { return some_cause_; }

 private:
  void require(const IrState& state, const llvm::Instruction& place, Term holds,
               const char* otherwise);

  std::vector<Check> checks_;
  AliasMetadata metadata_;
  SiteMaker& sites_;
  bool checks_types_;
  std::string some_cause_;
  /// By byte: one access of each type, and whether any of them writes.
  std::map<uint64_t, llvm::MapVector<const llvm::MDNode*, Access>> typed_accesses_;
};

}  // namespace modcheck
