#pragma once

#include <functional>
#include <vector>

#include "oracle/model/prover.h"

namespace modcheck {

/// Conditions on a loop's values that may hold at the start of every pass.
using Guesser = std::function<std::vector<Term>(const Unknown& value)>;

/// Signs, and comparisons with the value on entry.
std::vector<Term> simple_guesses(const Unknown& value);

/// Adds to the facts of the loop values that these terms read whichever guesses hold by induction.
/// Returns the goals at which a pass was seen to break a guess, since faults often lie just behind.
std::vector<Term> infer_invariants(Prover& prover, const std::vector<Term>& terms,
                                   const Guesser& guess = simple_guesses);

}  // namespace modcheck
