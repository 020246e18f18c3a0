#pragma once

#include <llvm/IR/Module.h>

namespace modcheck {

/// Replaces inline PTX by the LLVM instructions that mean the same, where it is arithmetic that
/// they can express. Any other is left as it is.
void translate_inline_ptx(llvm::Module& module);

/// Where a function is compiled to flush subnormal floats, as `--use_fast_math` has it, makes its
/// instructions do so, since the CPU would not.
void flush_subnormals(llvm::Module& module);

}  // namespace modcheck
