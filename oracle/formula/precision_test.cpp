#include "oracle/formula/precision.h"

#include <gtest/gtest.h>

#include "oracle/formula/float_terms.h"
#include "oracle/value.h"

namespace modcheck {

namespace {

Bits f32(double x) { return from_double(Type::F32, x); }

/// a - b * floor(a / b), as GLSL's mod is defined.
Formula glsl_mod() {
  Builder builder;
  const Floats f(Type::F32);
  const Term a = builder.input(Type::F32);
  const Term b = builder.input(Type::F32);
  const Term quotient = f.apply(Op::FFloor, {apply(Op::Loose, f.div(a, b))});
  return builder.extract({apply(Op::Loose, f.sub(a, apply(Op::Loose, f.mul(b, quotient))))});
}

TEST(Precision, PermitsWhatAnApproximateQuotientGives) {
  for (const PrecisionRules rules : {PrecisionRules::Vulkan, PrecisionRules::OpenCl}) {
    EXPECT_EQ(permits(glsl_mod(), rules, Type::F32, {f32(7), f32(7)}, f32(7)),
              Permission::Permitted);
    EXPECT_EQ(permits(glsl_mod(), rules, Type::F32, {f32(7), f32(2)}, f32(3)),
              Permission::Forbidden);
  }
}

TEST(Precision, LetsOnlyVulkanIgnoreInfinities) {
  const Pair pair{f32(1), infinity(Type::F32)};
  EXPECT_EQ(permits(glsl_mod(), PrecisionRules::Vulkan, Type::F32, pair, f32(5)),
            Permission::Permitted);
  EXPECT_EQ(permits(glsl_mod(), PrecisionRules::OpenCl, Type::F32, pair, f32(5)),
            Permission::Forbidden);
}

}  // namespace

}  // namespace modcheck
