#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// Runs the SPIR-V module `program.artefact`: an elementwise compute shader.
std::unique_ptr<Runner> open_vulkan(const Program& program, const Contract& contract);
std::vector<Device> vulkan_devices();

}  // namespace modcheck
