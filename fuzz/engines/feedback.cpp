#include "fuzz/engines/feedback.h"

#include <bit>

#include "oracle/formula/terms.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

constexpr size_t kClasses = 16;
constexpr size_t kBranches = 64;

/// libFuzzer reads every byte of this section as coverage.
struct alignas(64) Counters {
  std::array<std::array<uint8_t, kClasses>, kClasses> operand_classes;
  std::array<std::array<uint8_t, 2>, kBranches> branches;
  std::array<uint8_t, 1024> paths;
};
[[gnu::section("__libfuzzer_extra_counters"), gnu::used]] Counters counters;

/// The sign, and one of eight sizes from zero to the very largest.
size_t operand_class(Type type, Bits bits) {
  const Bits size = magnitude(type, bits);
  const Bits top = is_float(type)    ? infinity(type)
                   : is_signed(type) ? sign_bit(type) - 1
                                     : all_ones(type);
  size_t rank = is_float(type) ? 2 + size / (top / 4 + 1)
                               : 2 + 4 * (std::bit_width(size | 1) - 1) / width(type);
  if (size <= 1) rank = size;
  if (size >= top) rank = size == top ? 6 : 7;
  return 2 * rank + size_t{is_negative(type, bits)};
}

Formula comparison_bits(const Formula& formula, Type type) {
  Builder builder;
  Term bits = builder.constant(kBranches, 0);
  int count = 0;
  const Term a = builder.input(type);
  builder.import(formula, {a, builder.input(type)}, [&](Term term) {
    const Op op = term.node().op;
    const bool compares =
        op == Op::Eq || op == Op::ULess || op == Op::SLess || op == Op::FEq || op == Op::FLess;
    if (compares && count < int{kBranches})
      bits = bits | select(term, bits.like(two_to(count++)), bits.like(0));
    return term;
  });
  return builder.extract({bits});
}

}  // namespace

Feedback::Feedback(const Plan& plan) : type_(plan.contract.type), results_(type_) {
  if (plan.target.traced) {
    traced_ = open_runner(*plan.target.traced, plan.contract);
  } else if (plan.target.formula) {
    branches_.emplace(comparison_bits(*plan.target.formula, type_));
  }
}

void Feedback::observe(std::span<const Pair> literals) {
  const Batch batch(type_, literals);
  for (size_t i = 0; i < batch.size(); ++i) {
    counters.operand_classes[operand_class(type_, batch.a[i])][operand_class(type_, batch.b[i])] =
        1;
  }
  if (traced_) {
    results_.values.resize(batch.size());
    results_.stops.clear();
    traced_->run(batch, results_, {.patience = RunLimits::kShortPatience});
  }
  if (branches_) count_branches(batch);
}

void Feedback::count_branches(const Batch& batch) {
  branches_.value().run({&batch.a, &batch.b}, {&outcomes_});
  for (size_t i = 0; i < batch.size(); ++i) {
    const Bits outcomes = outcomes_[i];
    for (size_t k = 0; k < kBranches; ++k) counters.branches[k][outcomes >> k & 1] = 1;
    counters.paths[(outcomes * 0x9E3779B97F4A7C15 >> 32) % counters.paths.size()] = 1;
  }
}

}  // namespace modcheck
