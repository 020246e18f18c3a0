#pragma once

#include "targets/front/spirv/spirv_module.h"

namespace modcheck {

/// An instruction and what feeds it, in C's notation, with the module's own names where it has any.
std::string expression_of(const SpirvModule& module, SpirvId id);

}  // namespace modcheck
