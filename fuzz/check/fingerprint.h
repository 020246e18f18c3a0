#pragma once

#include "fuzz/check/result.h"

namespace modcheck {

/// Equal for two shards where they check the same code against the same contract, with the same
/// tools. It holds contents and no folders, since each shard may have a checkout of its own. Throws
/// InputError if a file cannot be read.
std::string fingerprint_of(const Request& request, const Dependencies& dependencies);

}  // namespace modcheck
