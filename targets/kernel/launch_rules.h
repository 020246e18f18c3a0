#pragma once

#include <string>
#include <vector>

#include "targets/kernel/kernel_model.h"

namespace modcheck {

/// Settles a kernel's size and its launches: it makes them the model's given facts, counts the
/// passes of its loops, and fills in its plan. Returns what a verdict then assumes. `size` and
/// `condition` are the user's, and may be empty. Throws InputError.
std::vector<std::string> settle_launches(KernelModel& kernel, const std::string& size,
                                         const std::string& condition,
                                         const std::optional<Setting>& likely_block);

}  // namespace modcheck
