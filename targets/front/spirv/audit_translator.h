#pragma once

#include "targets/front/spirv/audit_outside.h"
#include "targets/front/spirv/spirv_code.h"

namespace modcheck {

struct AuditCode {
  std::vector<AuditOutside::Hook> hooks;
  /// Why these divisions' faults may not all be reported.
  std::map<SpirvId, std::string> obstacles;
};

/// Writes one invocation that asks its Outside for all that it reads. Where a value has no exact
/// meaning it gets an opaque one, and the code goes on.
AuditCode translate_audited(SpirvCode& code, const EntryPoint& entry);

}  // namespace modcheck
