#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// Compiles `program.artefact`, a CUDA file, and runs its kernel `(a, b, out, n)`.
std::unique_ptr<Runner> open_cuda_device(const Program& program, const Contract& contract);
std::vector<Device> cuda_devices();

}  // namespace modcheck
