#pragma once

#include "targets/front/ptx/ptx_frame.h"
#include "targets/front/ptx/ptx_instruction.h"

namespace modcheck {

/// Metadata on a load through the read-only cache, which does not see the kernel's own stores.
constexpr auto kNonCoherentLoad = "modcheck.non_coherent";

/// `ld`, `ldu` and `st`. A vector is accessed an element at a time, and its first element has the
/// alignment of the whole.
void access_ptx_memory(PtxInstruction& instruction, const std::vector<PtxOperand>& operands,
                       PtxFrame& frame);

/// The result of `cvta`.
llvm::Value* convert_ptx_address(PtxInstruction& instruction, PtxFrame& frame);

}  // namespace modcheck
