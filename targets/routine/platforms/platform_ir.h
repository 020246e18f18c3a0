#pragma once

#include <llvm/IR/Module.h>

#include "targets/routine/ir_target.h"

namespace modcheck {

/// Gives the module what its platform's library and back end would, and notes those in `target`.
void complete_for_platform(llvm::Module& module, const IrRequest& request, Target& target);

}  // namespace modcheck
