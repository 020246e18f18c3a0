#pragma once

#include <filesystem>

#include "oracle/contract.h"
#include "targets/front/spirv/spirv_interface.h"
#include "targets/source.h"

namespace modcheck {

// Each completes a target whose subject has the module. They throw InputError.

/// Gives it the formula of a function of two numbers.
void lift_shader_function(const SpirvModule& module, SpirvId function, const SourceRequest& request,
                          const Contract& contract, Target& target);

/// Gives it the model of a kernel, its launches, and a checked native build under `folder`, unless
/// that is empty.
void lift_shader_kernel(const SpirvModule& module, const EntryPoint& entry,
                        const SourceRequest& request, const Contract& contract,
                        const std::filesystem::path& folder, Target& target);

}  // namespace modcheck
