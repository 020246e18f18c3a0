#include "oracle/judge.h"

#include <cstring>
#include <utility>

#include "oracle/batch_oracle.h"
#include "oracle/obligations.h"
#include "oracle/reference.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

template <class Build>
Evaluator make_evaluator(const Contract& contract, Build build) {
  Builder builder;
  const Obligations obligations(builder, contract);
  return Evaluator(builder.extract({build(builder, obligations)}));
}

/// Calls `visit` for each index where `test` holds. Most blocks have none, and are passed over by a
/// loop that vectorises.
template <class Test, class Visit>
void for_each_hit(size_t size, Test test, Visit visit) {
  constexpr size_t kBlock = Column::kPadding;
  for (size_t start = 0; start < size; start += kBlock) {
    uint8_t hits = 0;
    for (size_t i = start; i < start + kBlock; ++i) hits |= static_cast<uint8_t>(test(i));
    if (hits == 0) continue;
    for (size_t i = start; i < std::min(start + kBlock, size); ++i) {
      if (test(i)) visit(static_cast<uint32_t>(i));
    }
  }
}

}  // namespace

Judge::Judge(Contract contract)
    : contract_(std::move(contract)),
      classifier_(make_evaluator(contract_,
                                 [&](Builder& builder, const Obligations& owed) {
                                   const Term expected = builder.input(contract_.type);
                                   return owed.kind_of(expected, builder.input(contract_.type));
                                 })),
      expected_(contract_.type),
      wrong_pairs_(contract_.type),
      wrong_results_(contract_.type) {
  if (!contract_.assume.empty()) {
    assumption_ = make_evaluator(
        contract_, [](Builder&, const Obligations& owed) { return owed.in_domain(); });
  }
  for (const KnownFinding& known : contract_.known) {
    known_regions_.push_back(make_evaluator(
        contract_, [&](Builder&, const Obligations& owed) { return owed.covers(known); }));
  }
}

std::span<const uint32_t> Judge::outside_domain(const Batch& batch) {
  outside_.clear();
  const Type type = contract_.type;
  if (assumption_) {
    assumption_->run({&batch.a, &batch.b}, {&flags_});
    for_each_hit(
        batch.size(), [inside = flags_.data<uint8_t>()](size_t i) { return inside[i] == 0; },
        [&](uint32_t i) { outside_.push_back(i); });
  } else if (contract_.exceptional == Exceptional::Report) {
    with_storage(type, [&]<class T>(T) {
      // Only the divisors 0, -0.0 and -1 can make a pair exceptional.
      const auto other = static_cast<T>(is_float(type) ? sign_bit(type) : all_ones(type));
      for_each_hit(
          batch.size(),
          [b = batch.b.data<T>(), other](size_t i) { return b[i] == 0 || b[i] == other; },
          [&](uint32_t i) {
            if (is_exceptional(contract_.op, type, batch[i])) outside_.push_back(i);
          });
    });
  }
  return outside_;
}

void Judge::anticipate(const Batch& batch) {
  reference_batch(contract_.op, batch, expected_);
  is_anticipated_ = true;
}

std::span<const Mismatch> Judge::compare(const Batch& batch, const Column& actual) {
  mismatches_.clear();
  const Type type = contract_.type;
  if (!std::exchange(is_anticipated_, false) || expected_.size() != batch.size())
    reference_batch(contract_.op, batch, expected_);
  if (batch.size() == 0 ||
      std::memcmp(expected_.data(), actual.data(), batch.size() * byte_size(type)) == 0) {
    return {};
  }
  with_storage(type, [&]<class T>(T) {
    const auto size_mask = static_cast<T>(sign_bit(type) - 1);
    const auto largest = static_cast<T>(is_float(type) ? infinity(type) : all_ones(type));
    const auto differs = [=, x = expected_.data<T>(), y = actual.data<T>()](size_t i) {
      const T smaller = std::min<T>(x[i] & size_mask, y[i] & size_mask);
      return x[i] != y[i] && smaller <= largest;
    };
    for_each_hit(batch.size(), differs, [&](uint32_t i) {
      if (contract_.exceptional != Exceptional::NoCrash ||
          !is_exceptional(contract_.op, type, batch[i])) {
        mismatches_.push_back({.index = i});
      }
    });
  });

  wrong_pairs_.resize(mismatches_.size());
  wrong_results_.resize(mismatches_.size());
  for (size_t k = 0; k < mismatches_.size(); ++k) {
    const uint32_t i = mismatches_[k].index;
    wrong_pairs_.set(k, batch[i]);
    wrong_results_.set(k, {expected_[i], actual[i]});
  }
  classifier_.run({&wrong_pairs_.a, &wrong_pairs_.b, &wrong_results_.a, &wrong_results_.b},
                  {&flags_});
  for (size_t k = 0; k < mismatches_.size(); ++k) mismatches_[k].kind = flags_.data<Kind>()[k];
  return mismatches_;
}

std::optional<Bits> Judge::expected(Pair pair) const {
  if (contract_.exceptional != Exceptional::NumPy &&
      is_exceptional(contract_.op, contract_.type, pair)) {
    return std::nullopt;
  }
  return reference(contract_.op, contract_.type, pair);
}

const Column& Judge::covered_by(size_t index, const Batch& batch) {
  known_regions_.at(index).run({&batch.a, &batch.b}, {&flags_});
  return flags_;
}

}  // namespace modcheck
