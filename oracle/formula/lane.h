#pragma once

#include <bit>
#include <cmath>

#include "oracle/formula/formula.h"

namespace modcheck {

/// Arithmetic on the integer that holds a node's value: a machine word where the formula is narrow
/// enough, else a BigInt. A value is stored unsigned, unless its width is kUnbounded.
template <class Lane, class SignedLane>
struct MachineLane {
  using Signed = SignedLane;
  static constexpr int kWidth = 8 * sizeof(Lane);

  static Lane wrap(Lane x, int width) { return x & ~Lane{0} >> (kWidth - width); }
  static Signed as_signed(Lane x, int width) {
    return static_cast<Signed>(x << (kWidth - width)) >> (kWidth - width);
  }
  static uint64_t low_word(Lane x) { return static_cast<uint64_t>(x); }
  static Lane from_big(const BigInt& x) {
    const BigInt low = x & (two_to(64) - 1);
    const BigInt high = (x >> 64) & (two_to(64) - 1);
    return static_cast<Lane>(static_cast<unsigned __int128>(high.get_ui()) << 64 | low.get_ui());
  }
  static Lane from_whole(double x) { return static_cast<Lane>(x); }
  static int bit_length(Lane x) {
    const auto high = static_cast<uint64_t>(static_cast<unsigned __int128>(x) >> 64);
    return static_cast<int>(high != 0 ? 64 + std::bit_width(high) : std::bit_width(low_word(x)));
  }
  static int pop_count(Lane x) {
    const auto high = static_cast<uint64_t>(static_cast<unsigned __int128>(x) >> 64);
    return std::popcount(high) + std::popcount(low_word(x));
  }
};

template <class Lane>
struct LaneTraits;

template <>
struct LaneTraits<uint64_t> : MachineLane<uint64_t, int64_t> {};

template <>
struct LaneTraits<unsigned __int128> : MachineLane<unsigned __int128, __int128> {};

template <>
struct LaneTraits<BigInt> {
  using Signed = BigInt;
  static constexpr int kWidth = kUnbounded;

  static BigInt wrap(const BigInt& x, int width) {
    return width == kUnbounded ? x : BigInt(x & (two_to(width) - 1));
  }
  static BigInt as_signed(const BigInt& x, int width) {
    return width != kUnbounded && x >= two_to(width - 1) ? BigInt(x - two_to(width)) : x;
  }
  static uint64_t low_word(const BigInt& x) { return wrap(x, 64).get_ui(); }
  static BigInt from_big(const BigInt& x) { return x; }
  static BigInt from_whole(double x) { return x; }
  static int bit_length(const BigInt& x) {
    return x == 0 ? 0 : static_cast<int>(mpz_sizeinbase(x.get_mpz_t(), 2));
  }
  static int pop_count(const BigInt& x) { return static_cast<int>(mpz_popcount(x.get_mpz_t())); }
};

/// The bits of `x` modulo 2^width, as an unsigned number.
inline BigInt wrap(const BigInt& x, int width) { return LaneTraits<BigInt>::wrap(x, width); }

/// The two's-complement reading of wrapped bits.
inline BigInt as_signed(const BigInt& x, int width) {
  return LaneTraits<BigInt>::as_signed(x, width);
}

}  // namespace modcheck
