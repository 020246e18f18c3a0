#pragma once

#include <string>
#include <vector>

#include "oracle/names.h"
#include "oracle/type.h"

namespace modcheck {

/// How the divisors reach an array target. In all but the first form, they are equal.
enum class DivisorForm : uint8_t { Array, Uniform, Scalar, Constant };

template <>
struct Names<DivisorForm> {
  static constexpr auto kWhat = "form of divisor";
  static constexpr std::array kNames{"array", "uniform", "scalar", "constant"};
};

/// A named value, such as one of a kernel's parameters.
struct Setting {
  std::string name;
  Type type = Type::U32;
  Bits bits = 0;
  auto operator<=>(const Setting&) const = default;
};

/// How one call's arrays lie in memory, and how a kernel is launched over them.
struct Layout {
  static constexpr size_t kAlignment = 64;
  static constexpr uint32_t kMostOffset = 63;
  static constexpr int kMostStride = 8;

  /// Elements past a 64-byte boundary.
  uint32_t offset = 0;
  int stride = 1;
  DivisorForm divisor = DivisorForm::Array;

  /// What is left out here is chosen to suit the length.
  std::vector<Setting> launch;
  /// Where the first pair goes, in a kernel's buffers that are longer than the call. Copies of the
  /// pairs fill the rest.
  uint64_t element = 0;

  auto operator<=>(const Layout&) const = default;
};

/// One call of an array target.
struct Call {
  static constexpr size_t kLongest = 1 << 18;

  Layout layout;
  std::vector<Pair> pairs;
  /// It was seen to be right with one element fewer.
  bool is_right_when_shorter = false;
};

}  // namespace modcheck
