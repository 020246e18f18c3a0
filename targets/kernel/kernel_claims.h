#pragma once

#include <optional>

#include "oracle/model/target_model.h"
#include "targets/kernel/kernel_model.h"

namespace modcheck {

/// That no thread reaches a site, and that whatever a thread writes is right. `coverage.h` has the
/// rest of a proof.
Claims claims_of(KernelModel& kernel, const SiteTable& sites, Prover& prover);

/// As a scalar function's, if every write is the same function of its own pair alone.
std::optional<Formula> element_formula(KernelModel& kernel);

}  // namespace modcheck
