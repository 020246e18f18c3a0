#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// Runs a shader as `program.dispatch` says. With no buffers there, it is `open_wrapper`.
std::unique_ptr<Runner> open_dispatch(const Program& program, const Contract& contract);

}  // namespace modcheck
