#pragma once

#include <string>
#include <vector>

#include "targets/kernel/kernel_model.h"

namespace modcheck {

struct SettledLaunches {
  std::vector<std::string> assumes;
  /// As in `Target`.
  std::string doubt;
};

/// Settles a kernel's size and its launches: it makes them the model's given facts, counts the
/// passes of its loops, and fills in its plan. `size` and `condition` are the user's, and may be
/// empty. Throws InputError.
SettledLaunches settle_launches(KernelModel& kernel, const std::string& size,
                                const std::string& condition,
                                const std::optional<Setting>& likely_block);

/// The `--size` of a kernel in which a parameter bounds what is written. Throws InputError.
std::string inferred_size(KernelModel& kernel);

}  // namespace modcheck
