#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// Builds `program.artefact`, an OpenCL C file, and runs its kernel `(a, b, out, n)`.
std::unique_ptr<Runner> open_opencl(const Program& program, const Contract& contract);
std::vector<Device> opencl_devices();

}  // namespace modcheck
