#pragma once

#include "targets/front/spirv/shader_signature.h"
#include "targets/front/spirv/spirv_code.h"

namespace modcheck {

/// Writes one invocation into a kernel's entry, and gives the signature the sizes that depend on
/// specialisation constants. Throws Unmodelled if it cannot be launched.
void translate_kernel(SpirvCode& code, const SpirvInterface& shader, const EntryPoint& entry,
                      const std::map<uint32_t, Bits>& specialisations, ShaderSignature& signature);

}  // namespace modcheck
