// The real operations meet every axiom, which also shows that the axioms do not contradict.
#include "oracle/prover/float_axioms.h"

#include <gtest/gtest.h>

#include "oracle/formula/evaluator.h"
#include "oracle/formula/float_terms.h"
#include "oracle/samples_test.h"

namespace modcheck {

namespace {

constexpr std::array kFloats{Type::F16, Type::BF16, Type::F32, Type::F64};

FloatUse real_use(Op op, Type type, std::vector<Term> operands) {
  operands.resize(arity(op), operands.front());
  return {op, type, operands, Floats(type).apply(op, operands)};
}

template <class Claim>
void expect_always(Claim claim) {
  for (const Type type : kFloats) {
    const Batch batch = sample_batch(type, 10'000);
    for (auto op = Op::FAdd; op <= Op::FRoundAway; op = static_cast<Op>(static_cast<int>(op) + 1)) {
      Builder builder;
      const Term x = builder.input(type);
      Column holds(Type::U8);
      Evaluator(builder.extract({claim(op, type, x, builder.input(type))}))
          .run({&batch.a, &batch.b}, {&holds});
      for (size_t i = 0; i < batch.size(); ++i) {
        ASSERT_EQ(holds[i], 1) << static_cast<int>(op) << " " << name(type) << " " << batch.a[i]
                               << " " << batch.b[i];
      }
    }
  }
}

TEST(FloatAxioms, HoldOfOneUse) {
  expect_always([](Op op, Type type, Term x, Term y) {
    return float_axioms(real_use(op, type, {x, y})) &
           float_axioms(real_use(op, type, {x, Floats(type).negate(x)}));
  });
}

TEST(FloatAxioms, HoldOfRelatedUses) {
  expect_always([](Op op, Type type, Term x, Term y) {
    const Floats floats(type);
    Term all = x.builder().boolean(true);
    for (const Type other : kFloats) {
      const auto at = [&](Term value) { return floats.convert(value, other); };
      for (const auto& [u, v] :
           {std::pair{x, y}, {y, x}, {floats.negate(x), y}, {floats.negate(y), floats.negate(x)}}) {
        all =
            all & float_congruence(real_use(op, type, {x, y}), real_use(op, other, {at(u), at(v)}));
      }
    }
    return all;
  });
}

}  // namespace

}  // namespace modcheck
