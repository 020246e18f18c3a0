#pragma once

#include <optional>

#include "oracle/expression/syntax.h"
#include "oracle/formula/formula.h"
#include "oracle/operation.h"

namespace modcheck {

/// The lower-case name of the function or operator that a call spells. Throws InputError if there
/// is none, or if it takes another number of operands.
std::string function_name(const SourceLine& source, const Expression& call);

/// The operation that a function stands for, if it is one.
std::optional<Operation> operation_named(std::string_view function);

/// The value of a name such as `INT_MIN` or `True`.
std::optional<BigInt> named_integer(std::string_view name);

/// The value of `inf` or `nan`.
std::optional<double> named_real(std::string_view name);

}  // namespace modcheck
