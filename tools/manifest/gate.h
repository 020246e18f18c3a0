#pragma once

#include "fuzz/campaign/suite.h"

namespace modcheck {

/// The merge check. With a `cache` folder, an entry whose inputs are unchanged costs nothing.
std::vector<Result> run_gate(Suite suite, const CheckOptions& options,
                             const std::optional<std::filesystem::path>& cache);

}  // namespace modcheck
