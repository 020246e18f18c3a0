#pragma once

#include "fuzz/check/result.h"
#include "fuzz/worker/supervisor.h"
#include "oracle/prover/solver.h"

namespace modcheck {

struct Proof {
  /// No pair fails, apart from excused ones.
  bool proved = false;
  /// Every site that can be reached has been found.
  bool found_every_site = false;
  /// The formula fails on a pair where the real backend does not, so neither can be trusted.
  bool contradicted = false;
  /// The clock stopped Z3 short of its work limit.
  bool ran_out_of_time = false;
  /// Completes "no proof, because ...".
  std::string obstacle;
};

/// Asks Z3 for one failure after another, until none is left. Each is replayed through the
/// supervisor, which records it.
Proof attempt_proof(Supervisor& supervisor, Solver& solver);

/// The Examiner's `monitor_period`. It is long if Z3 shows, with little effort, that no pair
/// reaches a site, and for `with_values` also that the formula gives no wrong result.
uint32_t monitor_period(const Plan& plan, bool with_values);

/// What the target does at a zero divisor and at INT_MIN / -1.
std::vector<ExceptionalCase> describe_exceptional(Supervisor& supervisor, Solver& solver);

}  // namespace modcheck
