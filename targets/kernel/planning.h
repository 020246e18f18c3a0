#pragma once

#include "oracle/model/prover.h"
#include "targets/kernel/kernel_model.h"

namespace modcheck {

/// Exact terms over a kernel's slots.
struct LaunchTerms {
  Term size;
  std::optional<Term> stride;
  /// The extents of the grid that follow from the size.
  std::array<std::optional<Term>, 3> blocks;
  /// The slot by which a launch is given the size that is wanted.
  std::optional<uint32_t> sizing;
};

/// Turns the model's given facts into the plan that runners follow. Throws InputError if no launch
/// meets them.
void make_plan(KernelModel& kernel, Prover& prover, const LaunchTerms& terms);

}  // namespace modcheck
