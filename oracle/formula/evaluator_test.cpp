#include "oracle/formula/evaluator.h"

#include <gtest/gtest.h>

#include "oracle/formula/division.h"
#include "oracle/formula/random_formula_test.h"
#include "oracle/reference.h"
#include "oracle/samples_test.h"

namespace modcheck {

namespace {

TEST(Evaluator, ComputesTheSpecificationAsTheReferenceDoes) {
  for_each_contract([](Operation op, Type type) {
    Builder builder;
    const Term a = builder.input(type);
    const Batch batch = sample_batch(type, 5000);
    Column values(type);
    Evaluator(builder.extract({right_value(op, type, a, builder.input(type))}))
        .run({&batch.a, &batch.b}, {&values});
    for (size_t i = 0; i < batch.size(); ++i) {
      if (is_exceptional(op, type, batch[i])) continue;
      ASSERT_TRUE(same_value(type, values[i], reference(op, type, batch[i])))
          << name(op) << " " << name(type) << " " << batch.a[i] << " " << batch.b[i];
    }
  });
}

// Machine words, big integers and the builder's folding are three paths to one value.
TEST(Evaluator, AgreesWithBigIntegersAndWithFolding) {
  for (const Type type : {Type::U8, Type::U32, Type::U64}) {
    const Batch batch = sample_batch(type, 20);
    for (uint64_t seed = 0; seed < 400; ++seed) {
      Builder builder;
      const Term a = builder.input(type);
      const Formula formula =
          builder.extract({RandomTerms(seed, a, builder.input(type)).number(4)});
      Column values(type);
      Evaluator(formula).run({&batch.a, &batch.b}, {&values});
      for (size_t i = 0; i < batch.size(); ++i) {
        ASSERT_EQ(evaluate(formula, std::array<BigInt, 2>{batch.a[i], batch.b[i]})[0], values[i])
            << seed;
        const Term folded = RandomTerms(seed, a.like(batch.a[i]), a.like(batch.b[i])).number(4);
        ASSERT_EQ(folded.constant(), BigInt(values[i])) << seed;
      }
    }
  }
}

TEST(Evaluator, TakesPackedValuesApartAsMachineWordsDo) {
  const Batch batch = sample_batch(Type::U8, 20);
  for (int shift = 0; shift < 32; ++shift) {
    for (int low = 0; low < 32; ++low) {
      Builder builder;
      const Term a = zext(builder.input(Type::U8), 32);
      const Term word = apply(Op::Shl, a, a.like(shift)) + zext(builder.input(Type::U8), 32);
      Column values(Type::U8);
      Evaluator(builder.extract({bit_field(word, low, 8)})).run({&batch.a, &batch.b}, {&values});
      for (size_t i = 0; i < batch.size(); ++i) {
        const uint32_t packed = (batch.a[i] << shift) + batch.b[i];
        ASSERT_EQ(values[i], packed >> low & 0xff) << shift << " " << low;
      }
    }
  }
}

}  // namespace

}  // namespace modcheck
