#pragma once

#include <optional>
#include <span>

#include "oracle/batch.h"

namespace modcheck {

/// How a few literal pairs grow into a batch. Stored fuzz inputs hold these numbers.
enum class Strategy : uint8_t {
  /// The literals, moved a little and with signs flipped.
  Neighbours,
  /// q*b + r with a nearly whole quotient, for a literal divisor and for any divisor.
  MultiplesOfLiteral,
  Multiples,
  PowersOfTwo,
  /// Every size as likely as any other.
  Magnitudes,
  Uniform,
  /// One literal operand, against all kinds of the other.
  LiteralDividend,
  LiteralDivisor,
};
constexpr int kStrategyCount = 8;
constexpr int kMostEchoes = 4;

struct Recipe {
  Strategy strategy = Strategy::Uniform;
  uint64_t seed = 0;
  size_t count = 0;
  /// Only one in 2^echoes pairs is drawn. The others are its cheap variations: other signs, and a
  /// neighbouring dividend or another pair's divisor.
  uint8_t echoes = 0;
};

/// Fills `batch` with the literals, of which there is at least one, and then `recipe.count` more
/// pairs. A fixed `divisor` replaces every b.
void generate(const Recipe& recipe, std::span<const Pair> literals, std::optional<Bits> divisor,
              Batch& batch);

}  // namespace modcheck
