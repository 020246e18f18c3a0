#pragma once

#include <vector>

#include "targets/kernel/kernel_model.h"

// Guesses at how an index is made up. Nothing rests on them until the solver has checked it.

namespace modcheck {

/// `first`, plus each variable times its weight, like the digits of a number. All are exact
/// integers.
struct IndexForm {
  struct Digit {
    /// An input: a part of the thread's place, or the number of a pass.
    Term variable;
    Term weight;
    /// The weight in a typical launch.
    BigInt typical;
  };

  /// Null if the index does not depend on it. `place` may be a constant.
  const Digit* digit_of(Term place) const;

  Term first;
  /// The heaviest first.
  std::vector<Digit> digits;
  /// The digits are subtracted.
  bool falls = false;
};

/// In terms of the thread's place and of the passes of every loop that has a part in it.
IndexForm form_of(KernelModel& kernel, Term index);
IndexForm form_of(KernelModel& kernel, Term index, const std::vector<Term>& variables);

/// The value of a term for the first thread of a launch that is neither tiny nor huge.
BigInt typical_value(KernelModel& kernel, Term term);

/// The term with loops' counters in terms of their passes, and with what loops leave as it was in
/// their last pass.
Term through_loops(KernelModel& kernel, Term term);

}  // namespace modcheck
