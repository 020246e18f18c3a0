#pragma once

#include <string_view>

namespace modcheck {

/// Gives any bytes to one of `expression`, `reproducer`, `spirv` and `llvm`, as far as a formula.
/// A clear refusal is fine. Any other exception escapes.
void exercise_parser(std::string_view parser, std::string_view bytes);

}  // namespace modcheck
