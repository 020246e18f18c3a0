// Finds the divisions that a walk through a compute shader's code does not come to.
#pragma once

#include "targets/front/spirv/spirv_module.h"

namespace modcheck {

/// True for an integer division or remainder, whether in code or among the constants.
bool divides(const SpirvInstruction& instruction);

/// True for a constant that is computed from specialisation constants.
bool is_derived_constant(const SpirvInstruction& instruction);

/// The derived constants that no branch guards: those that size an array or a workgroup, or that
/// nothing uses.
std::vector<SpirvId> unguarded_constants(const SpirvModule& module);

/// The divisions that a constant is computed with.
std::set<SpirvId> divisions_in_constant(const SpirvModule& module, SpirvId constant);

/// The divisions of entry points that are no compute shaders.
std::set<SpirvId> divisions_of_other_stages(const SpirvModule& module);

}  // namespace modcheck
