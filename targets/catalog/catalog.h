#pragma once

#include <string>

#include "oracle/operation.h"
#include "targets/language.h"

namespace modcheck {

/// Why the language has no exact implementation of the operation at the type, if it has none.
std::optional<std::string> why_not_emitted(Operation op, Type type, Language language);

/// A whole source file with one proved function. Throws InputError where there is none.
std::string emit(Operation op, Type type, Language language);

}  // namespace modcheck
