#pragma once

#include "oracle/formula/terms.h"
#include "targets/front/spirv/spirv_module.h"
#include "targets/routine/source_excerpts.h"

namespace modcheck {

/// A scalar, and the site that made it undefined, or 0.
struct SpirvScalar {
  Term bits;
  Term poison;

  bool operator==(const SpirvScalar&) const = default;
};

/// A condition under which an operation goes wrong.
struct SpirvFault {
  Term condition;
  /// Undefined stops the run. Unspecified makes the result poison.
  Hazard hazard = Hazard::Undefined;
  std::string cause;
};

struct SpirvResult {
  Term bits;
  std::vector<SpirvFault> faults;
};

/// One lane of an instruction that only computes, under SPIR-V's and Vulkan's rules. `operands` are
/// the lane's values of the instruction's ids. Throws Unmodelled for any other instruction.
SpirvResult lift_spirv_operation(const SpirvModule& module, const SpirvInstruction& instruction,
                                 const std::vector<Term>& operands, Env env);

/// The scalar type of a scalar or vector type.
SpirvId lane_type(const SpirvModule& module, SpirvId type);

/// The width of a scalar type. Throws Unmodelled for any other.
int lane_width(const SpirvModule& module, SpirvId type);

}  // namespace modcheck
