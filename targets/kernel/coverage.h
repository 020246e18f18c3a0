#pragma once

#include <optional>

#include "oracle/model/prover.h"
#include "targets/kernel/kernel_model.h"

// The claims about a launch as a whole, which one thread's model shows only when it is copied.

namespace modcheck {

struct Coverage {
  /// The element that is asked about.
  Term element;
  /// It is none of those that the writes' likely threads write. Impossible proves that every
  /// element is written, provided that every loop ends and no site is reached.
  Term is_missed;
  /// Follows from that, and is far easier to rule out.
  Term is_missed_or_wraps;
};

Coverage coverage_of(KernelModel& kernel);

/// True if Z3 shows that no thread at all writes the element, in the launch of this answer.
bool is_never_written(KernelModel& kernel, Prover& prover, const Coverage& coverage,
                      const Answer& answer);

/// The first block and another one write the same element.
struct Overlap {
  uint64_t block;
  uint64_t element;
  /// The blocks' extent.
  uint64_t threads;
};

/// Prefers the plan's usual launch. It leaves out the last block, which may be clamped to the end.
std::optional<Overlap> find_overlap(KernelModel& kernel, Prover& prover, size_t dimension);

/// For a kernel that reads its result: goals at which two threads, or two parts of one, come to the
/// same element and one writes it. What a thread reads there is otherwise its own.
std::vector<Term> collisions_of(KernelModel& kernel);

}  // namespace modcheck
