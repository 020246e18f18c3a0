#pragma once

#include <memory>

#include "targets/run/launcher.h"

namespace modcheck {

/// Runs the user's own elementwise kernel: each batch is one launch, in the batch's layout.
std::unique_ptr<Runner> open_kernel_runner(const Program& program,
                                           std::unique_ptr<Launcher> launcher);

}  // namespace modcheck
