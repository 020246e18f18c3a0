#pragma once

#include <llvm/IR/Module.h>

namespace modcheck {

/// On NVIDIA's GPUs, a change of sign is arithmetic too: it need not keep the bits of a NaN.
void open_nans_of_signs(llvm::Module& module);

/// Gives each NaN that is computed at 32 bits or fewer the bits that it has there: all ones but
/// the sign. This is for runs on the CPU, since a formula leaves those bits open.
void use_nvidia_nans(llvm::Module& module);

}  // namespace modcheck
