#pragma once

#include "oracle/formula/formula.h"
#include "oracle/names.h"
#include "oracle/site.h"

namespace modcheck {

enum class Permission : uint8_t { Permitted, Forbidden, Unknown };

template <>
struct Names<Permission> {
  static constexpr auto kWhat = "permission";
  static constexpr std::array kNames{"permitted", "forbidden", "unknown"};
};

/// How far a platform lets float arithmetic stray from IEEE 754. Any may fuse a product and a sum.
struct PrecisionRules {
  /// "Precision and Operation of SPIR-V Instructions", with no float controls.
  static PrecisionRules vulkan();
  /// "OpenCL Numerical Compliance" for the full profile, under these build options.
  static PrecisionRules opencl(const std::vector<std::string>& flags);

  /// The types whose subnormal operands and results may be taken for a zero of either sign.
  std::vector<Type> flushed;
  /// The types whose inexact results may be rounded up or down.
  std::vector<Type> rounded_either_way;
  /// The types whose quotients may be 2.5 ULP off.
  std::vector<Type> divided_roughly;
  bool ignores_zero_signs = false;
  /// Any result is allowed where an infinity or a NaN takes part.
  bool assumes_finite = false;
  /// Expressions may be rearranged by the laws of real numbers, as a / b into a * (1 / b).
  bool rearranges = false;
  bool splits_fma = false;
  /// A product and a sum of any type but f32 may give any result.
  bool has_rough_mad = false;
  /// A double need be no more precise than a float.
  bool has_rough_doubles = false;
  /// An f32 quotient has no bound if its dividend or divisor is beyond 2 to this power, or nearer
  /// to zero than the inverse of that. 0 for no such limit.
  int dividend_exponents = 0;
  int divisor_exponents = 0;
};

/// Whether some choice of the errors that the rules allow gives `actual`. The operations are taken
/// in the order in which they are written, so where another order could give it, that is Unknown.
Permission permits(const Formula& formula, const SiteTable& sites, const PrecisionRules& rules,
                   Type type, Pair pair, Bits actual);

}  // namespace modcheck
