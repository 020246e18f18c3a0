#pragma once

#include <llvm/IR/Module.h>

#include "targets/kernel/kernel_model.h"
#include "targets/routine/ir_locations.h"
#include "targets/source.h"

namespace modcheck {

/// Gives the target the model of a kernel or an array function, whose checks are explicit. Throws
/// InputError.
void model_routine(llvm::Module& checked, const KernelSignature& signature,
                   const SourceRequest& request, const Contract& contract, SiteMaker& sites,
                   Target& target);

/// Tells the target's programs how the kernel is launched.
void give_launch_plan(const KernelModel& kernel, Target& target);

}  // namespace modcheck
