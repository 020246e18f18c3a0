#pragma once

#include "targets/source.h"

namespace modcheck {

/// Writes a kernel that calls the user's function.
Program opencl_program(const SourceRequest& request, const Function& function,
                       const Contract& contract, const std::filesystem::path& folder);

/// The capabilities that a formula of OpenCL code takes for granted.
std::vector<std::string> opencl_needs(const Formula& formula);

}  // namespace modcheck
