#pragma once

#include "targets/clang/dialect.h"
#include "targets/source.h"

namespace modcheck {

constexpr auto kEntryName = "modcheck_entry";
/// Stands for the file of an expression.
constexpr auto kExpressionFile = "--cxx";

/// Source for the function `kEntryName`, which has C linkage and calls the user's. It is compiled
/// after the user's file.
std::string entry_source(const Dialect& dialect, const SourceRequest& request,
                         const Function& function, Type type);

/// Builds the entry with `--compiler`, as a shared library. Throws InputError.
Program build_with_users_compiler(const Dialect& dialect, const SourceRequest& request,
                                  const Function& function, const Contract& contract,
                                  const std::filesystem::path& folder);

}  // namespace modcheck
