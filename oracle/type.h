#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <tuple>

#include "oracle/names.h"

namespace modcheck {

enum class Type : uint8_t { I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, F32, F64 };

template <>
struct Names<Type> {
  static constexpr auto kWhat = "type";
  static constexpr std::array kNames{"i8",  "i16", "i32", "i64",  "u8",  "u16",
                                     "u32", "u64", "f16", "bf16", "f32", "f64"};
};

/// Also takes NumPy's spellings, such as `int32` and `float32`.
template <>
Type parse<Type>(std::string_view text);

/// A value of any type: its bit pattern, zero-extended.
using Bits = uint64_t;

struct Pair {
  Bits a = 0;
  Bits b = 0;
  bool operator==(const Pair&) const = default;
};

constexpr bool is_float(Type type) { return type >= Type::F16; }
constexpr bool is_signed(Type type) { return type <= Type::I64; }

constexpr int width(Type type) {
  constexpr std::array kWidths{8, 16, 32, 64, 8, 16, 32, 64, 16, 16, 32, 64};
  return kWidths[static_cast<size_t>(type)];
}

constexpr size_t byte_size(Type type) { return width(type) / 8; }
constexpr Bits all_ones(Type type) { return ~Bits{0} >> (64 - width(type)); }
constexpr Bits sign_bit(Type type) { return Bits{1} << (width(type) - 1); }

/// Significand bits of a float type, the hidden one included.
constexpr int precision(Type type) {
  constexpr std::array kPrecisions{11, 8, 24, 53};
  return kPrecisions[static_cast<size_t>(type) - static_cast<size_t>(Type::F16)];
}

constexpr int exponent_width(Type type) { return width(type) - precision(type); }
constexpr int max_exponent(Type type) { return (1 << (exponent_width(type) - 1)) - 1; }
constexpr Bits smallest_normal(Type type) { return Bits{1} << (precision(type) - 1); }
constexpr Bits infinity(Type type) { return sign_bit(type) - smallest_normal(type); }
constexpr Bits quiet_nan(Type type) { return infinity(type) | smallest_normal(type) >> 1; }

std::optional<Type> integer_type(int bit_width, bool has_sign);

/// The unsigned integer that stores a type.
template <Type kType>
using Storage = std::tuple_element_t<std::countr_zero(byte_size(kType)),
                                     std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;

/// Calls `visit` with a zero of the unsigned integer that stores the type.
template <class Visit>
decltype(auto) with_storage(Type type, Visit&& visit) {
  if (width(type) == 8) return visit(uint8_t{});
  if (width(type) == 16) return visit(uint16_t{});
  if (width(type) == 32) return visit(uint32_t{});
  return visit(uint64_t{});
}

}  // namespace modcheck
