#pragma once

#include "targets/run/launcher.h"

namespace modcheck {

/// Loads the compute shader `program.entry` of the SPIR-V module `program.artefact`.
std::unique_ptr<Launcher> vulkan_launcher(const Program& program, const Contract& contract);
std::vector<Device> vulkan_devices();

}  // namespace modcheck
