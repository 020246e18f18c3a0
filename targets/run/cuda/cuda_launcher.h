#pragma once

#include "targets/run/launcher.h"

namespace modcheck {

/// Compiles `program.artefact` for the chosen card, and loads its kernel `program.entry`.
std::unique_ptr<Launcher> cuda_launcher(const Program& program, const Contract& contract);

}  // namespace modcheck
