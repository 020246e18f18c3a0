#include "oracle/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "oracle/errors.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

Bits round_to_16_bits(Type type, double value) {
  if (std::isnan(value)) return quiet_nan(type);
  const Bits sign = std::signbit(value) ? sign_bit(type) : 0;
  const double size = std::abs(value);
  if (size >= power_of_two(max_exponent(type) + 1)) return sign | infinity(type);
  const int min_exponent = 1 - max_exponent(type);
  const int exponent = std::max(std::ilogb(size), min_exponent);
  // The hidden bit, and a carry out of the significand, both add into the exponent field.
  const auto significand = std::llrint(size * power_of_two(precision(type) - 1 - exponent));
  return sign | ((exponent - min_exponent) * smallest_normal(type) + significand);
}

Bits parse_integer(Type type, std::string_view text) {
  std::string_view digits = text;
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  if (hex) digits.remove_prefix(2);
  Bits size = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), size, hex ? 16 : 10);
  if (error == std::errc::invalid_argument || end != digits.end()) {
    throw InputError(fmt::format("'{}' is not an integer", text));
  }
  const Bits lowest = is_signed(type) ? sign_bit(type) : 0;
  const Bits highest = all_ones(type) - lowest;
  if (error != std::errc{} || size > (negative ? lowest : highest)) {
    throw InputError(fmt::format("{} does not fit {}, which holds {} to {}", text, name(type),
                                 format_value(type, lowest), highest));
  }
  return negative ? negated(type, size) : size;
}

Bits parse_float(Type type, const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0') {
    throw InputError(fmt::format("'{}' is not a number: write 1.5, -2e10, inf or nan", text));
  }
  return from_double(type, value);
}

}  // namespace

double to_double(Type type, Bits bits) {
  if (type == Type::F64) return std::bit_cast<double>(bits);
  if (type == Type::F32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == Type::BF16) return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  const Bits size = magnitude(type, bits);
  const auto field = static_cast<int>(size / smallest_normal(type));
  const Bits significand = size % smallest_normal(type) + (field > 0 ? smallest_normal(type) : 0);
  double value = static_cast<double>(significand) *
                 power_of_two(std::max(field, 1) - max_exponent(type) - precision(type) + 1);
  if (size >= infinity(type)) value = size == infinity(type) ? INFINITY : NAN;
  return is_negative(type, bits) ? -value : value;
}

Bits from_double(Type type, double value) {
  if (type == Type::F64) return std::bit_cast<uint64_t>(value);
  if (type == Type::F32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return round_to_16_bits(type, value);
}

Bits from_int(Type type, int64_t value) {
  return is_float(type) ? from_double(type, static_cast<double>(value)) : value & all_ones(type);
}

std::string format_value(Type type, Bits bits) {
  if (is_signed(type)) return std::to_string(to_signed(type, bits));
  if (!is_float(type)) return std::to_string(bits);
  if (is_nan(type, bits)) return "nan";
  const std::string text = fmt::format("{}", to_double(type, bits));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string format_bits(Type type, Bits bits) {
  return fmt::format("0x{:0{}x}", bits, width(type) / 4);
}

Bits parse_value(Type type, std::string_view text) {
  text = trim(text);
  return is_float(type) ? parse_float(type, std::string(text)) : parse_integer(type, text);
}

}  // namespace modcheck
