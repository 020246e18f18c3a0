#pragma once

#include "targets/run/launcher.h"

namespace modcheck {

/// Builds `program.artefact`, an OpenCL C file, and loads its kernel `program.entry`.
std::unique_ptr<Launcher> opencl_launcher(const Program& program, const Contract& contract);
std::vector<Device> opencl_devices();

}  // namespace modcheck
