#include "oracle/judge.h"

#include <gmock/gmock.h>

#include <cmath>

#include "oracle/reference.h"
#include "oracle/samples_test.h"

namespace modcheck {

namespace {

using testing::ElementsAre;

std::string kind_of(Operation op, Type type, const char* a, const char* b, const char* actual,
                    const std::vector<Kind>& allowed = {}) {
  const Batch batch(type, std::array{Pair{parse_value(type, a), parse_value(type, b)}});
  Column values(type);
  values.resize(1);
  values.set(0, parse_value(type, actual));
  Judge judge({.op = op, .type = type, .allowed = allowed});
  const std::span<const Mismatch> mismatches = judge.compare(batch, values);
  return std::string(mismatches.empty() ? "right" : name(mismatches[0].kind));
}

TEST(Judge, GivesEachWrongResultOneKind) {
  using enum Operation;
  EXPECT_EQ(kind_of(FloorMod, Type::I32, "-7", "3", "2"), "right");
  EXPECT_EQ(kind_of(FloorMod, Type::I32, "-7", "3", "-1"), "wrong-sign");
  EXPECT_EQ(kind_of(FloorMod, Type::I32, "-7", "3", "1"), "wrong-value");
  EXPECT_EQ(kind_of(FloorMod, Type::F32, "inf", "3", "-nan"), "right");
  EXPECT_EQ(kind_of(FloorMod, Type::F32, "-6", "3", "-0.0"), "zero-sign");
  EXPECT_EQ(kind_of(FloorMod, Type::F32, "1e-40", "3", "0"), "subnormal-flush");
  EXPECT_EQ(kind_of(FloorDiv, Type::F32, "16777215", "3", "5592406"), "large-quotient");
  EXPECT_EQ(kind_of(FloorDiv, Type::F64, "1.0", "0.1", "10"), "wrong-value");
}

TEST(Judge, DoesNotTolerateAnotherFaultOnTolerableInputs) {
  using enum Operation;
  EXPECT_EQ(kind_of(FloorMod, Type::F32, "-6", "3", "nan"), "wrong-value");
  EXPECT_EQ(kind_of(FloorMod, Type::F32, "1", "1e-40", "nan"), "wrong-value");
  EXPECT_EQ(kind_of(FloorDiv, Type::F32, "16777215", "3", "5592407"), "wrong-value");
}

TEST(Judge, DoesNotExcuseAZerosSignAsAFlush) {
  using enum Operation;
  const std::vector flush{Kind::SubnormalFlush};
  EXPECT_EQ(kind_of(FloorMod, Type::F32, "1e-40", "3", "0", flush), "subnormal-flush");
  EXPECT_EQ(kind_of(FloorMod, Type::F32, "1e-40", "3", "-0.0", flush), "zero-sign");
  EXPECT_EQ(kind_of(FloorDiv, Type::F32, "-1e-40", "3", "-0.0", flush), "subnormal-flush");
  EXPECT_EQ(kind_of(FloorDiv, Type::F32, "-1e-40", "3", "0", flush), "zero-sign");
  EXPECT_EQ(kind_of(FloorMod, Type::F32, "1e-40", "3", "-0.0", {Kind::ZeroSign}),
            "subnormal-flush");
}

TEST(Judge, LeavesOutExceptionalAndUnassumedPairs) {
  const Batch batch(Type::I8, std::to_array<Pair>({{1, 0}, {0x80, 0xFF}, {5, 0xFF}, {5, 2}}));
  const auto outside = [&](Contract contract) {
    contract.type = Type::I8;
    Judge judge(contract);
    const std::span<const uint32_t> indices = judge.outside_domain(batch);
    return std::vector(indices.begin(), indices.end());
  };
  EXPECT_THAT(outside({}), ElementsAre(0));
  EXPECT_THAT(outside({.op = Operation::FloorDiv}), ElementsAre(0, 1));
  EXPECT_THAT(outside({.assume = "a > 0 and a % b == 0"}), ElementsAre(0, 1, 3));
  EXPECT_THAT(outside({.exceptional = Exceptional::NumPy}), ElementsAre());
}

}  // namespace

}  // namespace modcheck
