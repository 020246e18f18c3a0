#pragma once

#include "fuzz/check/result.h"
#include "fuzz/worker/supervisor.h"

namespace modcheck {

/// Runs the engines on one built target, and fills in the verdict and the evidence. `first` are
/// tried before any engine. Throws InputError or Unavailable.
void check_plan(Plan plan, const CheckOptions& options, const std::vector<Witness>& first,
                Result& result);

/// Shrinks each cause that the supervisor has seen, and files it under findings, allowed or known.
void collect_findings(Supervisor& supervisor, Result& result);

/// The same for a result that has a verdict already, which this may overturn.
void add_findings(Supervisor& supervisor, Result& result);

}  // namespace modcheck
