#pragma once

#include "targets/source.h"

namespace modcheck {

/// The root of the CUDA toolkit, if its headers are installed.
std::optional<std::filesystem::path> cuda_toolkit();

/// The user's flags, which may be nvcc's, as Clang spells them.
std::vector<std::string> clang_flags_for_cuda(const std::vector<std::string>& flags);

/// The toolkit's type for f16 or bf16, or else the type's usual spelling.
std::string cuda_spelling(Type type);

/// Writes a kernel that calls the user's function, for NVRTC to compile.
Program cuda_program(const SourceRequest& request, const Function& function,
                     const Contract& contract, const std::filesystem::path& folder);

}  // namespace modcheck
