#pragma once

#include "fuzz/check/result.h"
#include "oracle/model/prover.h"
#include "targets/front/spirv/shader_model.h"

namespace modcheck {

/// The values that an answer gives to the unknowns of its goal.
Scenario scenario_of(const Prover& prover, Term goal, const Answer& answer);

/// Every value that `goal` depends on in a run of the answer's scenario. `filled` names the arrays
/// from which that run took elements that the scenario does not list.
std::vector<NamedValue> witness_of(const ShaderModel& model, const Prover& prover, Term goal,
                                   const Answer& answer, const Scenario& scenario,
                                   const std::set<std::string>& filled = {});

}  // namespace modcheck
