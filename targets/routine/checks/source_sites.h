#pragma once

#include "targets/routine/ir_locations.h"
#include "targets/routine/ir_target.h"

namespace modcheck {

// Sites for what is wrong by the rules of the source, though not by those of LLVM.

/// Makes a site of each, in every block that holds a part of it. Gives one that has no such block.
std::optional<std::string> add_source_faults(llvm::Module& module,
                                             const std::vector<SourceFault>& faults,
                                             SiteMaker& sites);

/// Makes a site of each division that the request's `needs_positive_divisor` picks.
void check_divisors(llvm::Module& module, const IrRequest& request, SiteMaker& sites);

/// Replaces the calls of `kUnfitResult` and its like: by sites of `target`, or without one by
/// nothing.
void replace_entry_hooks(llvm::Module& module, Target* target);

}  // namespace modcheck
