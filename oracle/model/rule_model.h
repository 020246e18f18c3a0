#pragma once

#include "oracle/expression/syntax.h"
#include "oracle/prover/solver.h"
#include "oracle/site.h"

namespace modcheck {

struct RuleViolation {
  /// Where the right side has no value. Empty if its value is wrong.
  std::optional<Site> site;
  /// One for each variable.
  std::vector<BigInt> inputs;
  BigInt left;
  std::optional<BigInt> right;
};

struct RuleOutcome {
  std::vector<std::string> variables;
  std::vector<RuleViolation> violations;
  bool proved = false;
  /// The points, within the rule's condition, at which both sides were evaluated.
  uint64_t points = 0;
};

/// Wherever the condition is not false and the left side has a value, the right side must have the
/// same one. Variables are unbounded integers, or of the `machine` type, whose arithmetic the two
/// sides then use. `constants` names those that the compiler knows. Throws InputError if the rule
/// is malformed, or if it applies nowhere.
RuleOutcome prove_rule(const SourceLine& rule, std::optional<Type> machine, Solver& solver,
                       const std::vector<std::string>& constants = {});

}  // namespace modcheck
