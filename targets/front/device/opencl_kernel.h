#pragma once

#include "targets/source.h"

namespace modcheck {

/// The flags that a driver's compiler takes. Its include folders do not depend on where it runs.
std::vector<std::string> opencl_options(const SourceRequest& request);

/// The first flag that is none of the standard's build options, if there is one.
std::optional<std::string> flag_unknown_to_opencl(const std::vector<std::string>& flags);

/// Writes a kernel that calls the user's function.
Program opencl_program(const SourceRequest& request, const Function& function,
                       const Contract& contract, const std::filesystem::path& folder);

/// The user's own kernel. The caller fills in the interface.
Program opencl_kernel_program(const SourceRequest& request, std::string kernel_name,
                              const std::filesystem::path& folder);

/// The capabilities that a formula of OpenCL code takes for granted.
std::vector<std::string> opencl_needs(const Formula& formula);

}  // namespace modcheck
