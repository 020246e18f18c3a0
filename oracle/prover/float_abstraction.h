#pragma once

#include "oracle/prover/float_axioms.h"

namespace modcheck {

/// A goal whose costly float operations are replaced by new inputs that obey axioms. If it cannot
/// be true, nor can the original. The original inputs keep their numbers.
class FloatAbstraction {
 public:
  /// With `exact_arithmetic`, only the operations that Z3 cannot do are replaced.
  FloatAbstraction(const Formula& original, bool exact_arithmetic);

  Formula goal() const { return builder_.extract({goal_}); }

  /// The goal where every `fmod` returns its dividend, so that its axioms are exact.
  Formula goal_without_reduction() const;

  /// Adds the true results for the operands that a spurious model chose.
  void refine(std::span<const BigInt> model);

 private:
  Builder builder_;
  Term goal_;
  std::vector<FloatUse> uses_;
};

}  // namespace modcheck
