#include "oracle/formula/precision.h"

#include <gtest/gtest.h>

#include <cmath>

#include "oracle/formula/float_terms.h"
#include "oracle/value.h"

namespace modcheck {

namespace {

using enum Permission;
using Body = Term (*)(const Floats&, Term, Term);

Term loose(Term x) { return apply(Op::Loose, x); }

Term quotient(const Floats& f, Term a, Term b) { return loose(f.div(a, b)); }
Term exact_fmod(const Floats& f, Term a, Term b) { return f.apply(Op::FMod, {a, b}); }
Term square_plus(const Floats& f, Term a, Term b) { return f.apply(Op::FMulAdd, {a, a, b}); }

Term floored(const Floats& f, Term a, Term b) { return f.apply(Op::FFloor, {quotient(f, a, b)}); }

/// As GLSL's mod is defined.
Term glsl_mod(const Floats& f, Term a, Term b) {
  return loose(f.sub(a, loose(f.mul(b, floored(f, a, b)))));
}

Permission verdict(Body body, const PrecisionRules& rules, double a, double b, double actual,
                   Type type = Type::F32) {
  Builder builder;
  const Term x = builder.input(type);
  const Formula formula = builder.extract({body(Floats(type), x, builder.input(type))});
  return permits(formula, {}, rules, type, {from_double(type, a), from_double(type, b)},
                 from_double(type, actual));
}

PrecisionRules vulkan() { return PrecisionRules::vulkan(); }
PrecisionRules opencl(const char* flag = "-w") { return PrecisionRules::opencl({flag}); }

TEST(Precision, PermitsWhatAnApproximateQuotientGives) {
  for (const PrecisionRules& rules : {vulkan(), opencl()}) {
    EXPECT_EQ(verdict(glsl_mod, rules, 7, 7, 7), Permitted);
    EXPECT_EQ(verdict(glsl_mod, rules, 7, 2, 3), Forbidden);
  }
  EXPECT_EQ(verdict(glsl_mod, opencl("-cl-fp32-correctly-rounded-divide-sqrt"), 7, 7, 7),
            Forbidden);
  EXPECT_EQ(verdict(glsl_mod, opencl(), 7, 7, 7, Type::F64), Forbidden);
}

TEST(Precision, MeasuresAQuotientInUlpsOfTheExactResult) {
  EXPECT_EQ(verdict(quotient, opencl(), 3, 2, 1.5 + 0x2p-23), Permitted);
  EXPECT_EQ(verdict(quotient, opencl(), 3, 2, 1.5 + 0x3p-23), Forbidden);
  // Below 1, floats are twice as dense as the ULP of this quotient.
  EXPECT_EQ(verdict(quotient, opencl(), 1 + 0x1p-23, 1, 1 - 0x3p-24), Permitted);
}

TEST(Precision, LetsVulkanMultiplyByAReciprocal) {
  EXPECT_EQ(verdict(quotient, vulkan(), 1.875, 1, 1.875 + 0x4p-23), Permitted);
  EXPECT_EQ(verdict(quotient, vulkan(), 1.875, 1, 1.875 + 0x9p-23), Forbidden);
}

TEST(Precision, LetsOnlyVulkanSplitAnFma) {
  const double a = 1 + 0x1p-12;
  const double b = -(1 + 0x1p-11);
  EXPECT_EQ(verdict(square_plus, vulkan(), a, b, 0), Permitted);
  EXPECT_EQ(verdict(square_plus, opencl(), a, b, 0), Forbidden);
  EXPECT_EQ(verdict(square_plus, opencl(), a, b, 0x1p-24), Permitted);
}

TEST(Precision, IgnoresInfinitiesOnlyWhereThatIsAllowed) {
  for (const PrecisionRules& rules :
       {vulkan(), opencl("-cl-finite-math-only"), opencl("-cl-fast-relaxed-math")})
    EXPECT_EQ(verdict(glsl_mod, rules, 1, HUGE_VAL, 5), Permitted);
  EXPECT_EQ(verdict(glsl_mod, opencl(), 1, HUGE_VAL, 5), Forbidden);
}

TEST(Precision, FlushesOnlyWhereThatIsAllowed) {
  for (const char* flag :
       {"-cl-denorms-are-zero", "-cl-unsafe-math-optimizations", "-cl-fast-relaxed-math"}) {
    EXPECT_EQ(verdict(exact_fmod, opencl(flag), 0x1p-140, 1, 0), Permitted) << flag;
    EXPECT_EQ(verdict(exact_fmod, opencl(flag), 1, 0x3p-140, NAN), Permitted) << flag;
    EXPECT_EQ(verdict(exact_fmod, opencl(flag), 0x3p-126, 0x5p-127, 0), Permitted) << flag;
    EXPECT_EQ(verdict(exact_fmod, opencl(flag), 7, 2, 0), Forbidden) << flag;
  }
  EXPECT_EQ(verdict(exact_fmod, opencl(), 0x1p-140, 1, 0), Forbidden);
}

TEST(Precision, FlushesTheOperandsOfAComparison) {
  const Body adds_back = [](const Floats& f, Term a, Term b) {
    return select(loose(f.less(a, a.like(0)) | f.equal(a, b)), b, a.like(0));
  };
  EXPECT_EQ(verdict(adds_back, vulkan(), -0x1p-140, 3, 0), Permitted);
  EXPECT_EQ(verdict(adds_back, vulkan(), -1, 3, 0), Forbidden);
}

TEST(Precision, IgnoresTheSignOfZeroOnlyWhereThatIsAllowed) {
  EXPECT_EQ(verdict(exact_fmod, opencl("-cl-no-signed-zeros"), -4, 2, 0), Permitted);
  EXPECT_EQ(verdict(exact_fmod, opencl(), -4, 2, 0), Forbidden);
}

TEST(Precision, PutsNoBoundOnAnUnsafeQuotientOfHugeNumbers) {
  EXPECT_EQ(verdict(quotient, opencl("-cl-unsafe-math-optimizations"), 0x1p70, 2, 0), Permitted);
  EXPECT_EQ(verdict(quotient, opencl(), 0x1p70, 2, 0), Forbidden);
}

TEST(Precision, PutsNoBoundOnAMadOfDoubles) {
  EXPECT_EQ(verdict(glsl_mod, opencl("-cl-mad-enable"), 7, 2, 3, Type::F64), Permitted);
  EXPECT_EQ(verdict(glsl_mod, opencl("-cl-mad-enable"), 7, 2, 3), Forbidden);
}

TEST(Precision, DoesNotForbidWhatAnotherOrderCouldGive) {
  // b * (a / b - floor(a / b))
  EXPECT_EQ(verdict(glsl_mod, vulkan(), 7, 3, 1 + 0x1p-23), Unknown);
  EXPECT_EQ(verdict(glsl_mod, opencl(), 7, 3, 1 + 0x1p-23), Forbidden);
  const Body scaled = [](const Floats& f, Term a, Term b) { return floored(f, f.add(a, b), b); };
  EXPECT_EQ(verdict(scaled, vulkan(), 7, 2, 9), Unknown);
}

TEST(Precision, DoesNotHoldVulkansDoublesToTheirOwnPrecision) {
  EXPECT_EQ(verdict(floored, vulkan(), 0x1p30 + 9, 1, 0x1p30, Type::F64), Unknown);
}

TEST(Precision, LooksOnlyAtTheBranchThatIsTaken) {
  const Body guarded = [](const Floats& f, Term a, Term b) {
    return select(f.is_finite(b), quotient(f, a, b), f.constant(a.builder(), 1));
  };
  EXPECT_EQ(verdict(guarded, vulkan(), 1, HUGE_VAL, 5), Forbidden);
}

TEST(Precision, JudgesNothingPastASite) {
  for (const auto& [hazard, permission] :
       {std::pair{Hazard::Undefined, Permitted}, {Hazard::Unmodelled, Unknown}}) {
    Builder builder;
    SiteTable sites;
    const Formula formula = builder.extract(
        {builder.input(Type::F32), builder.constant(kSiteWidth, sites.add({.hazard = hazard}))});
    EXPECT_EQ(permits(formula, sites, opencl(), Type::F32, {0, 0}, from_int(Type::F32, 1)),
              permission);
  }
}

}  // namespace

}  // namespace modcheck
