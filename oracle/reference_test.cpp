#include "oracle/reference.h"

#include <gtest/gtest.h>

#include <cstdio>
#include <map>
#include <sstream>

#include "oracle/value.h"

namespace modcheck {

namespace {

TEST(Reference, MatchesCPython) {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed.
  FILE* python = popen("python3 '" MODCHECK_SOURCE_DIR "/oracle/cpython_values.py'", "r");
  ASSERT_NE(python, nullptr);
  std::map<Type, int> counts;
  std::array<char, 128> line{};
  while (std::fgets(line.data(), line.size(), python) != nullptr) {
    std::string op;
    std::string type_name;
    Pair pair;
    Bits expected = 0;
    std::istringstream(line.data()) >> op >> type_name >> pair.a >> pair.b >> expected;
    const Type type = parse<Type>(type_name);
    const Bits actual = reference(parse<Operation>(op), type, pair);
    ASSERT_TRUE(same_value(type, actual, expected)) << line.data() << "got " << actual;
    ++counts[type];
  }
  EXPECT_EQ(pclose(python), 0);
  for (const Type type : all_of<Type>()) EXPECT_GT(counts[type], 20'000) << name(type);
  EXPECT_GE(counts[Type::I8], 7 * 256 * 255);
}

TEST(Reference, GivesNumPysValuesAtExceptionalPairs) {
  constexpr Pair kOverflows{0x80, 0xFF};
  EXPECT_TRUE(is_exceptional(Operation::FloorDiv, Type::I8, kOverflows));
  EXPECT_FALSE(is_exceptional(Operation::FloorMod, Type::I8, kOverflows));
  EXPECT_FALSE(is_exceptional(Operation::FloorDiv, Type::U8, kOverflows));
  EXPECT_EQ(reference(Operation::FloorDiv, Type::I8, kOverflows), 0x80);
  EXPECT_EQ(reference(Operation::FloorMod, Type::I32, {7, 0}), 0);
  const Pair by_zero{from_int(Type::F32, 7), 0};
  EXPECT_TRUE(is_nan(Type::F32, reference(Operation::FloorMod, Type::F32, by_zero)));
  EXPECT_EQ(reference(Operation::FloorDiv, Type::F32, by_zero), infinity(Type::F32));
}

}  // namespace

}  // namespace modcheck
