#pragma once

#include "fuzz/check/result.h"

namespace modcheck {

/// Puts a failure into words. `seen` is what its pair does when it is simply run.
Finding describe_failure(const Plan& plan, const Failure& failure, const Observation& seen);

/// One target's answer on one pair, in a few words, such as `-1 (undefined)`.
std::string describe_outcome(const Plan& plan, const Observation& seen);

/// What a target does on an exceptional pair, such as `is undefined` or `returned 0`.
std::string describe_behaviour(const Plan& plan, const Observation& seen);

/// Where a plan ran, if that is not simply the CPU.
std::string describe_setup(const Plan& plan, const Setup& setup);

}  // namespace modcheck
