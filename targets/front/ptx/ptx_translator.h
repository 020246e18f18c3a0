#pragma once

#include <llvm/IR/Module.h>

#include <optional>
#include <string>

namespace modcheck {

/// Replaces inline PTX and NVVM's intrinsics by the LLVM instructions that mean the same, where
/// all of it is understood. Any other is left as it is.
void translate_ptx(llvm::Module& module);

/// The PTX for an intrinsic such as `llvm.nvvm.fma.rn.f`. It writes `$0`, and reads from `$1` on.
std::optional<std::string> ptx_of_intrinsic(llvm::StringRef name, size_t operand_count);

}  // namespace modcheck
