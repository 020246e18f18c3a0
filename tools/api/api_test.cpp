#include <cmath>

#include "modcheck/gtest.h"

namespace modcheck {

namespace {

using testing::HasSubstr;

int64_t floor_mod(int64_t a, int64_t b) {
  const int64_t r = b == -1 ? 0 : a % b;
  return r != 0 && (r < 0) != (b < 0) ? r + b : r;
}

TEST(Api, GivesPythonsValues) {
  EXPECT_EQ(expected<int8_t>("floormod", -7, 2), 1);
  EXPECT_EQ(expected("floordiv", 1.0, 0.1), 9.0);
  EXPECT_EQ(expected("floordiv", 1, 0), std::nullopt);
  EXPECT_THROW(expected("ceildiv", 1.0, 2.0), std::runtime_error);
}

TEST(Api, MatchesACallableInOneLine) {
  EXPECT_THAT(floor_mod, Implements<int64_t>("floormod"));
  EXPECT_THAT(floor_mod, testing::Not(Implements<int64_t>("truncmod")));
  EXPECT_THAT(std::modulus{}, Implements<int>("floormod", "a >= 0 and b > 0"));
  EXPECT_THAT([](float a, float b) { return std::fmod(a, b); }, Implements<float>("truncmod"));
}

TEST(Api, NamesWrongResultsAndSurvivesATrap) {
  const std::string failures = find_failures<int>("floormod", std::modulus{});
  EXPECT_THAT(failures, HasSubstr("wrong-sign  a = -1, b = 2   Python: 1   got: -1"));
  EXPECT_THAT(failures, HasSubstr("crash  a = -2147483648, b = -1"));
}

}  // namespace

}  // namespace modcheck
