#pragma once

#include <functional>

#include "targets/front/spirv/audit_inputs.h"
#include "targets/routine/executor/outside.h"

namespace modcheck {

/// What answers an audited shader's questions: a model's unknowns, or a scenario's constants.
class AuditOutside : public Outside {
 public:
  /// What the function with this number after `kOutsidePrefix` does.
  using Hook = std::function<Lanes(AuditOutside&, const Lanes& arguments, Term reached)>;

  /// In a replay, `wanted` is the division that should fail.
  AuditOutside(const SpirvModule& module, const std::vector<Hook>& hooks, ShaderModel& model,
               const Scenario* scenario = nullptr, SpirvId wanted = 0);

  Lanes call(const llvm::CallBase& call, const std::vector<Lanes>& arguments,
             IrState& state) override;

  /// The bits, or any value where they are poison.
  Term any_if(Term is_poison, Term bits, const std::string& name);
  /// `conditions` are those of the causes. A replay throws its Replay.
  void divide(SpirvId id, const std::vector<std::string>& causes, const Lanes& conditions,
              Term reached);

  ShaderModel& model;
  AuditInputs inputs;

 private:
  const std::vector<Hook>& hooks_;
  SpirvId wanted_;
};

}  // namespace modcheck
