#pragma once

#include <cstddef>
#include <stdexcept>

namespace modcheck {

/// Bounds on the executor's work. Code past them is left unmodelled.
constexpr int kMaxBlockVisits = 300;
constexpr int kMaxCallDepth = 64;
constexpr size_t kMaxLiftingSteps = 400'000;
constexpr size_t kMaxLiftedNodes = 200'000;

/// Thrown where the executor or a translator meets something that it has no exact meaning for.
/// `what` completes the sentence "No proof, because the code ...".
struct Unmodelled : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace modcheck
