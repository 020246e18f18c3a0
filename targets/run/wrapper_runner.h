#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// Runs modcheck's own kernel around `T f(T, T)`, on the Launcher of the program's backend.
std::unique_ptr<Runner> open_wrapper(const Program& program, const Contract& contract);

}  // namespace modcheck
