// The parts of SPIR-V that the lifters are known to be right about.
#pragma once

#include "targets/front/spirv/spirv_module.h"

namespace modcheck {

/// The first declaration, decoration or operand that is on no list, and so could change what any
/// instruction means. Null if there is none.
const SpirvInstruction* find_unknown_feature(const SpirvModule& module);

/// Completes "the code ...".
std::string describe_unknown_feature(const SpirvInstruction& instruction);

/// False for an instruction that is known to write nothing, except through its pointer operands.
bool may_write_anywhere(const SpirvModule& module, const SpirvInstruction& instruction);

}  // namespace modcheck
