#pragma once

#include "targets/front/clang/dialect.h"
#include "targets/source.h"

namespace modcheck {

constexpr auto kEntryName = "modcheck_entry";
constexpr auto kWithDivisorSuffix = "_by_constant";
/// Stands for the file of an expression.
constexpr auto kExpressionFile = "--cxx";
/// A macro under which the entry does not call `kUnfitResult`.
constexpr auto kUncheckedEntry = "MODCHECK_UNCHECKED";

/// A macro under which it also calls the function at `long long`, to compare the two.
constexpr auto kTwinEntry = "MODCHECK_TWIN";

/// Source for the function `kEntryName`, which has C linkage and calls the user's. It is compiled
/// after the user's file.
std::string entry_source(const Dialect& dialect, const SourceRequest& request,
                         const Function& function, Type type);

/// As C++ names the kernel. A template with no arguments is instantiated at the type, if there is
/// one.
std::string kernel_expression(const Dialect& dialect, const SourceRequest& request,
                              const Function& function, std::optional<Type> type);

/// Source for an entry that returns the address of a kernel.
std::string kernel_entry_source(const Dialect& dialect, const std::string& expression);

/// Source for a second entry, which calls the first with the contract's divisor.
std::string entry_with_divisor(const Dialect& dialect, const Function& function,
                               const Contract& contract);

}  // namespace modcheck
