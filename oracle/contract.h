#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "oracle/operation.h"

namespace modcheck {

/// One pair gets one kind: the first of these that fits.
enum class Kind : uint8_t {
  Undefined,
  Crash,
  Hang,
  ZeroSign,
  SubnormalFlush,
  LargeQuotient,
  WrongSign,
  WrongValue,
};

template <>
struct Names<Kind> {
  static constexpr auto kWhat = "finding kind";
  static constexpr std::array kNames{"undefined",  "crash",           "hang",
                                     "zero-sign",  "subnormal-flush", "large-quotient",
                                     "wrong-sign", "wrong-value"};
};

constexpr bool is_tolerable(Kind kind) {
  return kind >= Kind::ZeroSign && kind <= Kind::LargeQuotient;
}

/// What a zero divisor and the quotient INT_MIN / -1 owe.
enum class Exceptional : uint8_t { Report, NoCrash, NumPy };

template <>
struct Names<Exceptional> {
  static constexpr auto kWhat = "policy for exceptional inputs";
  static constexpr std::array kNames{"report", "no-crash", "numpy"};
};

/// Platform rules for SPIR-V.
enum class Env : uint8_t { Vulkan, VulkanMaintenance8 };

template <>
struct Names<Env> {
  static constexpr auto kWhat = "environment";
  static constexpr std::array kNames{"vulkan", "vulkan+maintenance8"};
};

/// A fault that the user has accepted for now: one kind, on one region of the inputs.
struct KnownFinding {
  Kind kind = Kind::WrongValue;
  std::string where;
  std::string reason;
};

/// What a target owes.
struct Contract {
  Operation op = Operation::FloorMod;
  Type type = Type::I32;
  /// A condition on `a` and `b`. Empty means every pair.
  std::string assume;
  std::vector<Kind> allowed;
  Exceptional exceptional = Exceptional::Report;
  Env env = Env::Vulkan;
  /// A divisor that is compiled in as a constant.
  std::optional<Bits> divisor;
  std::vector<KnownFinding> known;

  bool allows(Kind kind) const { return std::ranges::find(allowed, kind) != allowed.end(); }
};

}  // namespace modcheck
