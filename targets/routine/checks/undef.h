#pragma once

#include <llvm/IR/Function.h>

namespace modcheck {

/// Unlike poison, `undef` spoils only its own bits, but may differ at each use. Where bit
/// operations mask it and at most one use is left, this freezes it, which then means the same.
/// Any other is followed as poison is.
void freeze_masked_undef(llvm::Function& function);

}  // namespace modcheck
