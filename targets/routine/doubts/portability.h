#pragma once

#include <llvm/IR/Module.h>

namespace modcheck {

/// Throws InputError if the code that `entry` reaches cannot run here as it does on its own target.
void require_portable(const llvm::Function& entry, const llvm::DataLayout& host);

}  // namespace modcheck
