#pragma once

#include <llvm/IR/Module.h>

#include "targets/routine/ir_locations.h"

namespace modcheck {

/// Checks the operands of `div`, `abs` and their wider forms, where the C library computes them.
/// It goes before `make_checks_explicit`.
void add_library_checks(llvm::Module& module, SiteMaker& sites);

}  // namespace modcheck
