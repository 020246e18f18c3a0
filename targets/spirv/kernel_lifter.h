#pragma once

#include "targets/spirv/kernel_binding.h"
#include "targets/target.h"

namespace modcheck {

/// Gives the target its formula, and its subject a dispatch. The formula holds for every element
/// of that dispatch. Throws InputError if the kernel is not elementwise.
void lift_kernel(const SpirvModule& module, const EntryPoint& entry, const SourceRequest& request,
                 const Contract& contract, Target& target);

}  // namespace modcheck
