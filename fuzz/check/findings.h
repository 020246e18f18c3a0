#pragma once

#include "fuzz/check/result.h"
#include "fuzz/worker/supervisor.h"

namespace modcheck {

/// Puts a failure into words. It may run the pair again, to see what it gives.
Finding describe_failure(Supervisor& supervisor, const Failure& failure);

/// One target's answer on one pair, in a few words, such as `-1 (undefined)`.
std::string describe_outcome(const Plan& plan, const Observation& seen);

/// What a target does on an exceptional pair, such as `is undefined` or `returned 0`.
std::string describe_behaviour(const Plan& plan, const Observation& seen);

/// Where a plan ran, if that is not simply the CPU.
std::string describe_setup(const Plan& plan, const Setup& setup);

}  // namespace modcheck
