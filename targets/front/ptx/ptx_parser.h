#pragma once

#include <string_view>

#include "targets/front/ptx/ptx_syntax.h"

namespace modcheck {

// Both throw InputError, with the line and a remedy.

PtxFile parse_ptx(const std::string& path, std::string_view text);

/// The text of an `asm` statement, as the body of a function.
PtxFunction parse_inline_ptx(std::string_view text);

}  // namespace modcheck
