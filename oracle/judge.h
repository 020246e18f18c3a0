#pragma once

#include <optional>

#include "oracle/batch.h"
#include "oracle/contract.h"
#include "oracle/formula/evaluator.h"

namespace modcheck {

struct Mismatch {
  uint32_t index = 0;
  Kind kind = Kind::WrongValue;
};

/// Decides which pairs count, and what is wrong with a result.
class Judge {
 public:
  /// Throws InputError if the contract holds a malformed expression.
  explicit Judge(Contract contract);

  const Contract& contract() const { return contract_; }

  /// The ascending indices of the pairs on which a target cannot fail.
  std::span<const uint32_t> outside_domain(const Batch& batch);

  /// Computes the right values ahead of the next `compare`, which uses them if its batch is still
  /// as long.
  void anticipate(const Batch& batch);

  /// The results that differ from the right value, in ascending order. Allowed kinds are included.
  std::span<const Mismatch> compare(const Batch& batch, const Column& actual);

  /// The right value, where the pair has one.
  std::optional<Bits> expected(Pair pair) const;

  /// For each pair, whether the region of the contract's `index`th known finding holds it.
  const Column& covered_by(size_t index, const Batch& batch);

 private:
  Contract contract_;
  std::optional<Evaluator> assumption_;
  Evaluator classifier_;
  std::vector<Evaluator> known_regions_;

  std::vector<uint32_t> outside_;
  std::vector<Mismatch> mismatches_;
  Column expected_;
  bool is_anticipated_ = false;
  Column flags_{Type::U8};
  Batch wrong_pairs_;
  Batch wrong_results_;
};

}  // namespace modcheck
