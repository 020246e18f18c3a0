#pragma once

#include "targets/source.h"

namespace modcheck {

/// Makes an OpenCL device the target's subject: writes a kernel that calls the user's function.
void run_on_opencl(Target& target, const SourceRequest& request, const Function& function,
                   const Contract& contract, const std::filesystem::path& folder);

}  // namespace modcheck
