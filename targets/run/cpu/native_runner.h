#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// Loads the shared library `program.artefact`, and runs its function `program.entry`.
std::unique_ptr<Runner> open_native(const Program& program, const Contract& contract);
std::vector<Device> native_devices();

}  // namespace modcheck
