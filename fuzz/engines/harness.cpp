#include "fuzz/engines/harness.h"

#include "fuzz/inputs/operands.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace modcheck {
namespace {

const Harness* current_harness = nullptr;

std::vector<Bits> joint_dictionary(std::span<const Plan> plans) {
  std::vector<Bits> values;
  for (const Plan& plan : plans) std::ranges::copy(dictionary(plan), std::back_inserter(values));
  return values;
}

}  // namespace

// A quarter of the backend's best size trades a little speed for four times the steering.
Harness::Harness(std::span<const Plan> plans, size_t batch_size)
    : divisor_(plans.front().contract.divisor),
      mutator_(plans.front().contract.type, joint_dictionary(plans), batch_size / 4,
               LLVMFuzzerMutate),
      feedback_(plans.begin(), plans.end()),
      batch_(plans.front().contract.type) {
  current_harness = this;
}

Batch* Harness::expand(std::span<const uint8_t> bytes) {
  const std::optional<FuzzInput> input = FuzzInput::decode(bytes);
  if (!input) return nullptr;
  for (Feedback& feedback : feedback_) feedback.observe(input->literals);
  generate(input->recipe, input->literals, divisor_, batch_);
  return &batch_;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  return current_harness->mutator().mutate(data, size, max_size, seed);
}

}  // namespace modcheck
