#pragma once

#include "targets/front/spirv/kernel_binding.h"
#include "targets/target.h"

namespace modcheck {

/// Picks a dispatch that tries the kernel's guards and loops, and gives the target that dispatch
/// and its formula. Throws InputError if the kernel is not elementwise.
void lift_kernel(const SpirvModule& module, const EntryPoint& entry, const SourceRequest& request,
                 const Contract& contract, Target& target);

}  // namespace modcheck
