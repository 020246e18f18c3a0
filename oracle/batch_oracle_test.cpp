#include "oracle/batch_oracle.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "oracle/reference.h"
#include "oracle/samples_test.h"

namespace modcheck {

namespace {

void expect_reference(Operation op, const Batch& batch) {
  const Type type = batch.type();
  Column values(type);
  reference_batch(op, batch, values);
  for (size_t i = 0; i < batch.size(); ++i) {
    if (same_value(type, values[i], reference(op, type, batch[i]))) continue;
    FAIL() << name(op) << " " << name(type) << " " << batch.a[i] << " " << batch.b[i];
  }
}

/// Every dividend of a type of up to 16 bits, by one divisor.
Batch row(Type type, Bits b) {
  Batch batch(type);
  batch.resize(all_ones(type) + 1);
  for (Bits a = 0; a < batch.size(); ++a) batch.set(a, {a, b});
  return batch;
}

TEST(BatchOracle, MatchesTheReferenceOnEveryInstructionSet) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for_each_contract([](Operation op, Type type) {
      for (const size_t size : {1, 63, 40'001}) expect_reference(op, sample_batch(type, size));
      Batch uniform = sample_batch(type, 300);
      for (const Pair pair : sample_batch(type, 60).pairs()) {
        for (size_t i = 0; i < uniform.size(); ++i) uniform.b.set(i, pair.b);
        expect_reference(op, uniform);
      }
      for (Bits b = 0; width(type) == 8 && b < 256; ++b) expect_reference(op, row(type, b));
    });
  }
  hwy::SetSupportedTargetsForTest(0);
}

// It takes many minutes. Run it with --gtest_also_run_disabled_tests after changing a kernel.
TEST(BatchOracle, DISABLED_MatchesTheReferenceOnEverySixteenBitPair) {
  for_each_contract([](Operation op, Type type) {
    for (Bits b = 0; width(type) == 16 && b < 65536 && !HasFailure(); ++b)
      expect_reference(op, row(type, b));
  });
}

}  // namespace

}  // namespace modcheck
