#pragma once

#include "fuzz/engines/edges.h"
#include "fuzz/engines/feedback.h"
#include "fuzz/inputs/fuzz_input.h"

namespace modcheck {

/// What libFuzzer drives, in the worker and in the standalone binaries alike. A process has one,
/// and it supplies LLVMFuzzerCustomMutator.
class Harness {
 public:
  /// The plans share a type and a divisor. `batch_size` is that of the slowest backend.
  Harness(std::span<const Plan> plans, size_t batch_size);
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  /// The batch that an input stands for, or null if it is not one of ours.
  Batch* expand(std::span<const uint8_t> bytes);

  const Mutator& mutator() const { return mutator_; }

 private:
  std::optional<Bits> divisor_;
  Mutator mutator_;
  std::vector<Feedback> feedback_;
  Batch batch_;
};

}  // namespace modcheck
