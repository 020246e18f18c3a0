#pragma once

#include "targets/source.h"

namespace modcheck {

/// True if `--fn wanted` names this function. Namespaces may be left out, and template arguments
/// may be added.
bool names_function(std::string_view wanted, std::string_view qualified_name);

/// The type that the signature tells. Throws InputError if it does not.
Type infer_type(const std::vector<Function>& functions, const SourceRequest& request);

/// Throws UnsupportedType if only other types fit, and InputError if nothing or several things do.
const Function& choose_function(const std::vector<Function>& functions,
                                const SourceRequest& request, Type type);

}  // namespace modcheck
