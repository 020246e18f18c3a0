#pragma once

#include "targets/front/clang/dialect.h"
#include "targets/source.h"

namespace modcheck {

/// The flags that give Clang the standard and the C++ library that `--compiler` takes unasked.
Flags defaults_of_users_compiler(const Dialect& dialect, const SourceRequest& request);

/// `--compiler` with the flags that it is run with, short of its inputs and outputs.
Flags users_compiler_command(const Dialect& dialect, const SourceRequest& request);

/// Makes the entry, as `--compiler` builds it, the target's subject. Throws InputError.
void build_with_users_compiler(const Dialect& dialect, const SourceRequest& request,
                               const Function& function, const Contract& contract,
                               const std::filesystem::path& folder, Target& target);

}  // namespace modcheck
