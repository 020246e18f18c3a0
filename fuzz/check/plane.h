#pragma once

#include "fuzz/check/result.h"
#include "fuzz/worker/supervisor.h"

namespace modcheck {

/// Runs a grid of operands of every size, with the witnesses among them. Empty for a target that
/// hangs or kills its worker.
std::optional<Plane> map_plane(Supervisor& supervisor, const std::vector<Finding>& findings);

}  // namespace modcheck
