#pragma once

#include "fuzz/check/workshop.h"

namespace modcheck {

/// Builds and checks one job. `first` are tried before any engine.
void check_job(Workshop& workshop, Job& job, const CheckOptions& options,
               const std::vector<Witness>& first = {});

/// Takes the checked jobs of one target. If it lacks every type, nothing of it was checked, and one
/// job becomes inconclusive so that other targets' passes cannot hide that.
void require_some_type(const std::vector<Job*>& jobs);

/// Checks every type and divisor of every spec. Where several targets share a contract, each
/// witness is run on all of them.
std::vector<Result> check(const std::vector<Request>& specs, const CheckOptions& options);

}  // namespace modcheck
