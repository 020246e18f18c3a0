#pragma once

#include "fuzz/engines/edges.h"

namespace modcheck {

/// The number of pairs in one shard of a sweep: of every pair up to 16 bits, or of every dividend
/// up to 32 bits with a fixed divisor. Empty if the contract has too many pairs to sweep.
std::optional<uint64_t> sweep_size(const Contract& contract, Shard shard = {});

/// Runs one worker's part of one shard. A shard's pairs do not depend on the number of workers.
void run_sweep(const Contract& contract, Shard shard, Shard part, size_t batch_size,
               const BatchSink& sink);

}  // namespace modcheck
