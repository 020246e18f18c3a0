#pragma once

#include <functional>

#include "fuzz/plan.h"

namespace modcheck {

/// Receives an engine's batches, and may use them up. Returning false ends the engine.
using BatchSink = std::function<bool(Batch&)>;

/// Every pair of boundary values and constants, simplest first, and then a seeded sample of each
/// generator strategy. With a fixed divisor the sample is much larger, since only running tests the
/// multiplier that the compiler's back end makes of it.
void run_edges(const Plan& plan, uint64_t seed, size_t batch_size, const BatchSink& sink);

}  // namespace modcheck
