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

  /// libFuzzer gets these as its first mutations, so it keeps only those that add coverage.
  void run_first(std::span<const std::string> inputs) { waiting_ = inputs; }

  /// Has the signature and the meaning of LLVMFuzzerCustomMutator.
  size_t mutate(uint8_t* data, size_t size, size_t max_size, unsigned seed);

 private:
  std::optional<Bits> divisor_;
  Mutator mutator_;
  std::vector<Feedback> feedback_;
  Batch batch_;
  std::span<const std::string> waiting_;
};

}  // namespace modcheck
