#pragma once

#include <string>

#include "oracle/formula/formula.h"

namespace modcheck {

/// An integer formula as SMT-LIB bit-vectors, with none of the solver's encodings.
std::string plain_query(const Formula& goal);

}  // namespace modcheck
