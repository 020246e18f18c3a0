#include "oracle/expression/lowering.h"

#include <gmock/gmock.h>

#include "oracle/errors.h"

namespace modcheck {

namespace {

bool holds(const std::string& text) {
  Builder builder;
  return lower_region(builder, {text, "rules", 4}, {}).is(1);
}

TEST(Expression, MeansWhatPythonMeans) {
  for (const char* text :
       {"-7 // 2 == -4", "-7 % 2 == 1", "7 % -2 == -1", "-2 ** 2 == -4", "1 + 2 * 3 == 7",
        "1 < 2 < 3", "not 1 < 3 < 2", "6 & 3 == 2", "1 << 2 + 1 == 8", "-1 >> 70 == -1",
        "2 ** 64 > UINT64_MAX", "(1 if 0 else 2) == 2", "1 or 1 // 0", "1.0 // 0.1 == 9",
        "nan != nan", "0x_ff == 255"}) {
    EXPECT_TRUE(holds(text)) << text;
  }
  for (const char* text : {"1 // 0 == 0", "not 1 // 0", "select(1, 1, 1 // 0)"})
    EXPECT_FALSE(holds(text)) << text;
}

TEST(Expression, TakesCompilersSpellings) {
  for (const char* text : {"T.Div(-7, 2) == -3", "T.truncmod(-7, T.int64(2)) == -1",
                           "FloorDiv(-7, 2) == -4", "ModularIndexing(50, 4, 8) == 4",
                           "-7 ceildiv 2 == -3", "-7 mod 2 * 2 == 2", "Max(1, 3, 2) == 3 && !0"}) {
    EXPECT_TRUE(holds(text)) << text;
  }
}

TEST(Expression, ComputesPythonsGcd) {
  for (const char* text :
       {"gcd(12, -18) == 6", "gcd(0, 0) == 0", "math.gcd(-5, 0) == 5", "gcd(12, 18, 8) == 2",
        // Neighbours in Fibonacci's sequence take the most steps.
        "gcd(7540113804746346429, 12200160415121876738) == 1"}) {
    EXPECT_TRUE(holds(text)) << text;
  }
}

TEST(Assumption, ExcludesOnlyWhereItIsFalse) {
  const auto admits = [](const std::string& text) {
    Builder builder;
    return lower_condition(builder, {text, "--assume"}, {}).is(1);
  };
  for (const char* text :
       {"1 // 0 > 5", "not 1 // 0 == 0", "1 and 1 % 0", "0 or 1 // 0", "1.0 / 0 < 0"})
    EXPECT_TRUE(admits(text)) << text;
  for (const char* text : {"0 and 1 // 0", "1 // 0 < 5 and 0 > 0", "(1 // 0 && 0) && 1"})
    EXPECT_FALSE(admits(text)) << text;
}

TEST(Expression, PointsAtAnError) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"1 = 1", "rules:4:3: write '=='"},
           {"(1 + ", "rules:4:6: expected a number"},
           {"min(1)", "min takes 2 operands"},
           {"2 ** 99999", "small, constant amount"},
           {std::string(500, '(') + "1", "nested more than"},
           {"1 \u2212 1", "rules:4:3: unexpected character"}}) {
    EXPECT_THAT([&] { holds(text); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  }
}

}  // namespace

}  // namespace modcheck
