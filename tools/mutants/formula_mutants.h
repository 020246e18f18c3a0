#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oracle/contract.h"
#include "oracle/formula/formula.h"

namespace modcheck {

struct SoundnessCount {
  uint64_t proved = 0;
  uint64_t refuted = 0;
  uint64_t unsettled = 0;
  /// The mutants on which the prover and a run of every pair disagree.
  std::vector<uint64_t> wrong;
};

/// Lifts the catalog at 8 bits, and asks the prover about the mutants numbered from `first`.
SoundnessCount check_formula_mutants(uint64_t first, uint64_t count, unsigned threads);

}  // namespace modcheck
