#pragma once

#include "targets/source.h"

namespace modcheck {

/// True if `--fn wanted` names this function. Namespaces may be left out, and template arguments
/// may be added.
bool names_function(std::string_view wanted, std::string_view qualified_name);

/// The type that the signature tells. Throws InputError if it does not.
Type infer_type(const std::vector<Function>& functions, const SourceRequest& request);

/// Each overload that fits the type. Throws UnsupportedType if only other types fit, and InputError
/// if nothing does, or functions of several names do.
std::vector<const Function*> choose_functions(const std::vector<Function>& functions,
                                              const SourceRequest& request, Type type);

/// What a verdict on the chosen function assumes, if the user named none and a kernel was left.
std::optional<std::string> kernel_passed_over(const std::vector<Function>& functions,
                                              const Function& chosen, const SourceRequest& request);

/// Throws InputError unless a function has the name and a shape that can be checked.
void require_candidate(const std::vector<Function>& functions, const SourceRequest& request);

}  // namespace modcheck
