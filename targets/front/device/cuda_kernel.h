#pragma once

#include "targets/front/device/cuda_flags.h"
#include "targets/source.h"

namespace modcheck {

/// The root of the CUDA toolkit, if its headers are installed. Where CUDA_PATH or CUDA_HOME is set,
/// it is the only place to look.
std::optional<std::filesystem::path> cuda_toolkit();

/// The toolkit's library of device functions, as bitcode.
std::optional<std::filesystem::path> libdevice();

/// The toolkit's type for f16 or bf16, or else the type's usual spelling.
std::string cuda_spelling(Type type);

/// Writes a kernel that calls the user's function.
Program cuda_program(const SourceRequest& request, const CudaFlags& flags, const Function& function,
                     const Contract& contract, const std::filesystem::path& folder);

/// The user's own kernel, named in C++, as in `ns::binary<long, FloorMod>`. The caller fills in the
/// interface.
Program cuda_kernel_program(const SourceRequest& request, const CudaFlags& flags,
                            std::string kernel_expression, const std::filesystem::path& folder);

}  // namespace modcheck
