#pragma once

#include <memory>
#include <optional>

#include "oracle/contract.h"
#include "targets/front/spirv/shader_model.h"
#include "targets/front/spirv/spirv_interface.h"

namespace modcheck {

struct Replay {
  std::string cause;
  /// The arrays from which it read an element that the scenario fills with other than 0.
  std::set<std::string> filled;
};

/// One entry point in the common form, which reports its divisions' faults and goes on.
class AuditedShader {
 public:
  AuditedShader() = default;
  AuditedShader(const AuditedShader&) = delete;
  AuditedShader& operator=(const AuditedShader&) = delete;
  virtual ~AuditedShader() = default;

  /// Fills an empty model. Each loop is walked once, from any state that it could be in.
  virtual void model(ShaderModel& model) = 0;
  /// Runs one invocation, loops and all, until it makes the division `id` undefined. Returns
  /// nothing if the run ends first, is too long, or depends on more than the scenario says.
  virtual std::optional<Replay> replay(const Scenario& scenario, SpirvId id) = 0;
};

std::unique_ptr<AuditedShader> translate_for_audit(const SpirvModule& module,
                                                   const EntryPoint& entry, Env env);

}  // namespace modcheck
