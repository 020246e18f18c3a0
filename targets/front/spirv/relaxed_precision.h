// RelaxedPrecision, which GLSL spells `mediump` or `lowp`, lets a device keep as few as 16 bits of
// a 32-bit number. Only an integer that fits in 16 bits is then the same on every device.
#pragma once

#include "targets/front/spirv/spirv_code.h"

namespace modcheck {

/// True for a decorated id, and for what is loaded from a relaxed place or a relaxed function
/// returns.
bool is_relaxed(const SpirvModule& module, SpirvId id);

/// True for a pointer into a relaxed variable, parameter or member.
bool is_relaxed_place(const SpirvModule& module, SpirvId pointer);

/// The condition under which a relaxed number may not be the one that was computed.
llvm::Value* exceeds_relaxed_range(llvm::IRBuilderBase& ir, llvm::Value* bits, Type type);

/// The same for one lane of a relaxed operation, whose operands are cut to 16 bits as well.
llvm::Value* exceeds_relaxed_operation(llvm::IRBuilderBase& ir, const SpirvModule& module,
                                       const SpirvInstruction& instruction, size_t operand,
                                       llvm::Value* bits);

}  // namespace modcheck
