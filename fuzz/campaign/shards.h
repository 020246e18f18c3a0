#pragma once

#include <string_view>
#include <vector>

#include "fuzz/check/result.h"

namespace modcheck {

/// Reads `I/N`. I counts from 1, and 0 means N, so that job arrays of either habit work.
Shard parse_shard(std::string_view text);

/// One result for each target, from the results of all the shards that ran it.
std::vector<Result> merge_results(const std::vector<Result>& results);

}  // namespace modcheck
