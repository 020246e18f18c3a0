#pragma once

#include <string>
#include <vector>

#include "targets/front/spirv/spirv_code.h"

namespace modcheck {

/// One lane of an instruction that only computes, under SPIR-V's and Vulkan's rules. `operands` are
/// the lane's values of the instruction's ids. Throws Unmodelled for any other instruction.
SpirvScalar translate_operation(SpirvCode& code, const SpirvInstruction& instruction,
                                const std::vector<SpirvScalar>& operands);

/// A condition under which an integer division goes wrong.
struct SpirvFault {
  llvm::Value* condition = nullptr;
  /// Undefined stops the run. Unspecified makes the result poison.
  Hazard hazard = Hazard::Undefined;
  std::string cause;
};
std::vector<SpirvFault> division_faults(SpirvCode& code, spv::Op opcode, llvm::Value* x,
                                        llvm::Value* y);

}  // namespace modcheck
