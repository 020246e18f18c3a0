#pragma once

#include <map>
#include <vector>

#include "oracle/formula/rewriting.h"
#include "oracle/model/prover.h"

namespace modcheck {

/// A loop whose counters, which gain the same amount on each pass, are known by the pass's number.
struct CountedLoop {
  /// Each counter in terms of that number.
  Replacements counters;
  /// What holds of the number and the counters on every pass that is made.
  Term is_reached;
  /// Every pass at which `is_reached` holds is made.
  bool is_exact = false;
  bool ends = false;
};

/// Finds the counters of these loops. It proves nothing yet.
std::map<size_t, CountedLoop> find_counters(Model& model, const std::vector<size_t>& loops);

/// Proves what it can of the loops, and adds it to the model's facts. Returns as
/// `infer_invariants`.
std::vector<Term> count_passes(Prover& prover, std::map<size_t, CountedLoop>& loops);

}  // namespace modcheck
