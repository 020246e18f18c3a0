#pragma once

#include <optional>
#include <string>

#include "oracle/model/prover.h"
#include "targets/kernel/kernel_model.h"

namespace modcheck {

/// The same goal's answer with as small a launch as Z3 readily finds, or else with few passes.
Answer with_small_launch(KernelModel& kernel, Prover& prover, Term goal, const Answer& answer);

/// The call that an answer to this goal describes, after the pair that matters in it. `usual`
/// serves where none does. Empty if no runner could make the call.
std::optional<std::pair<Pair, Call>> call_of(KernelModel& kernel, const Prover& prover, Term goal,
                                             const Answer& answer, Pair usual);

/// Such as `n = 5, blockDim.x = 32`.
std::string describe_launch(const KernelModel& kernel, const Prover& prover, const Answer& answer);

}  // namespace modcheck
