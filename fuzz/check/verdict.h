#pragma once

#include <string>

#include "fuzz/check/result.h"

namespace modcheck {

/// What a command has learnt of one target, rule or routine, apart from its findings.
struct Evidence {
  /// Why the rest cannot be trusted, if it cannot.
  std::string doubt;
  /// Z3 has ruled out every failure, or every input has been run.
  bool is_proved = false;
  bool is_exhausted = false;
  /// Some inputs ran clean, under all the checks.
  bool is_tested = false;
  /// Why it is neither proved nor exhausted.
  std::string shortfall;
  /// The clock stopped Z3 short of its work limit.
  bool ran_out_of_time = false;
  bool must_be_complete = false;
};

/// Sets the verdict and the reason. No other function gives a result a passing verdict.
void decide(const Evidence& evidence, Result& result);

/// Evidence that a verdict stands for, so that more can be added to it.
Evidence evidence_of(const Result& result);

}  // namespace modcheck
