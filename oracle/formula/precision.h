#pragma once

#include "oracle/formula/formula.h"
#include "oracle/names.h"

namespace modcheck {

enum class Permission : uint8_t { Permitted, Forbidden, Unknown };

template <>
struct Names<Permission> {
  static constexpr auto kWhat = "permission";
  static constexpr std::array kNames{"permitted", "forbidden", "unknown"};
};

enum class PrecisionRules : uint8_t {
  /// Division to 2.5 ULP, rounding either way, contraction, no subnormals, no signed zeros, and
  /// any result where an infinity or a NaN takes part.
  Vulkan,
  /// Division to 2.5 ULP, and contraction.
  OpenCl,
};

/// Whether some choice of the errors that the rules allow at the formula's Loose nodes gives
/// `actual`. The operations are taken in the order in which they are written.
Permission permits(const Formula& formula, PrecisionRules rules, Type type, Pair pair, Bits actual);

}  // namespace modcheck
