#pragma once

#include <fmt/format.h>

#include "oracle/type.h"

namespace modcheck {

/// The capability of a function that takes Python numbers, and not arrays.
constexpr auto kPairByPair = "one pair at a time";

/// A string literal.
inline std::string python_string(std::string_view text) { return fmt::format("{:?}", text); }

inline std::string numpy_name(Type type) {
  return fmt::format("{}{}",
                     type == Type::BF16 ? "bfloat"
                     : is_float(type)   ? "float"
                     : is_signed(type)  ? "int"
                                        : "uint",
                     width(type));
}

}  // namespace modcheck
