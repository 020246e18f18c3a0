#include "fuzz/engines/harness.h"

#include "fuzz/inputs/operands.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace modcheck {
namespace {

Harness* current_harness = nullptr;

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

size_t Harness::mutate(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  if (waiting_.empty() || waiting_.front().size() > max_size)
    return mutator_.mutate(data, size, max_size, seed);
  const std::string& input = waiting_.front();
  waiting_ = waiting_.subspan(1);
  return std::ranges::copy(input, data).out - data;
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
  return current_harness->mutate(data, size, max_size, seed);
}

}  // namespace modcheck
