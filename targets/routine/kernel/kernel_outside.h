#pragma once

#include <llvm/IR/Module.h>

#include "targets/kernel/kernel_model.h"
#include "targets/routine/ir_locations.h"

namespace modcheck {

/// Executes the entry of a module with explicit checks for one symbolic thread, and records in the
/// model what it does.
void execute_kernel(const llvm::Module& module, SiteMaker& sites, bool checks_types,
                    KernelModel& kernel);

}  // namespace modcheck
