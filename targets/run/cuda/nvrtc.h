#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// The PTX of a program's source, for its flags' architecture or else for this one, such as 80.
/// Throws Unavailable if NVRTC is missing, or rejects the source.
std::string compile_to_ptx(const Program& program, int architecture);

}  // namespace modcheck
