#pragma once

#include "targets/routine/ir_locations.h"

namespace modcheck {

// Clang's front end erases some undefined behaviour, such as overflow in a constant, so C-like
// sources are compiled under trapping UBSan. One parse then serves both builds.

/// Runs past every trap, as if the source had been compiled without UBSan.
void ignore_ubsan_traps(llvm::Module& module);

/// Makes each trap a site.
void convert_ubsan_traps(llvm::Module& module, SiteMaker& sites);

}  // namespace modcheck
