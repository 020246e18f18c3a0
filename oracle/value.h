#pragma once

#include <string>

#include "oracle/type.h"

namespace modcheck {

constexpr int64_t to_signed(Type type, Bits bits) {
  const int unused = 64 - width(type);
  return static_cast<int64_t>(bits << unused) >> unused;
}

constexpr bool is_negative(Type type, Bits bits) {
  return (is_signed(type) || is_float(type)) && (bits & sign_bit(type)) != 0;
}

/// The absolute value: of an integer as an unsigned number, of a float as its bit pattern.
constexpr Bits magnitude(Type type, Bits bits) {
  if (is_float(type)) return bits & ~sign_bit(type);
  return is_negative(type, bits) ? -bits & all_ones(type) : bits;
}

constexpr Bits negated(Type type, Bits bits) {
  return is_float(type) ? bits ^ sign_bit(type) : -bits & all_ones(type);
}

constexpr bool is_nan(Type type, Bits bits) {
  return is_float(type) && magnitude(type, bits) > infinity(type);
}

/// Bit for bit, except that any NaN equals any NaN.
constexpr bool same_value(Type type, Bits x, Bits y) {
  return x == y || (is_nan(type, x) && is_nan(type, y));
}

/// The exact value of a float.
double to_double(Type type, Bits bits);

/// Rounds once to a float type, ties to even.
Bits from_double(Type type, double value);

/// A small whole number at any type. Integers wrap.
Bits from_int(Type type, int64_t value);

/// Integers in exact decimal; floats as Python's `repr` of their value as a double.
std::string format_value(Type type, Bits bits);
std::string format_bits(Type type, Bits bits);

/// Throws InputError if the text is no number, or an integer that the type cannot hold.
Bits parse_value(Type type, std::string_view text);

}  // namespace modcheck
