#include "oracle/value.h"

#include <gtest/gtest.h>

#include "oracle/errors.h"
#include "oracle/samples_test.h"

namespace modcheck {

namespace {

TEST(Value, ReadsWhatItWrites) {
  for (const Type type : all_of<Type>()) {
    for (const Pair pair : sample_batch(type, 2000).pairs()) {
      const std::string text = format_value(type, pair.a);
      ASSERT_TRUE(same_value(type, parse_value(type, text), pair.a)) << name(type) << " " << text;
    }
  }
}

TEST(Value, WritesFloatsAsPythonDoes) {
  EXPECT_EQ(format_value(Type::F32, from_double(Type::F32, 0.1)), "0.10000000149011612");
  EXPECT_EQ(format_value(Type::F16, 0x8000), "-0.0");
  EXPECT_EQ(format_value(Type::BF16, 0xFF80), "-inf");
  EXPECT_EQ(format_value(Type::F64, from_double(Type::F64, 1e16)), "1e+16");
}

TEST(Value, RefusesWhatTheTypeCannotHold) {
  for (const char* text : {"128", "-129", "1.5", "", "--1", "99999999999999999999"}) {
    EXPECT_THROW(parse_value(Type::I8, text), InputError) << text;
  }
  EXPECT_THROW(parse_value(Type::U64, "-1"), InputError);
  EXPECT_THROW(parse_value(Type::F32, "1,5"), InputError);
}

TEST(Type, TakesCommonSpellings) {
  for (const char* text : {"i32", "I32", "int32", " Int32 "})
    EXPECT_EQ(parse<Type>(text), Type::I32);
  EXPECT_EQ(parse<Type>("float32"), Type::F32);
  EXPECT_THROW(parse<Type>("int"), InputError);
}

}  // namespace

}  // namespace modcheck
