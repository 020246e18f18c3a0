#pragma once

#include "fuzz/plan.h"
#include "oracle/formula/evaluator.h"

namespace modcheck {

/// Tells libFuzzer what an input's literal pairs did. Only they are traced: tracing a whole batch
/// costs several times its speed.
class Feedback {
 public:
  explicit Feedback(const Plan& plan);

  void observe(std::span<const Pair> literals);

 private:
  void count_branches(const Batch& batch);

  Type type_;
  /// The native build with coverage and compare tracing, if there is one.
  std::unique_ptr<Runner> traced_;
  /// Else the formula's comparisons, one in each bit, since a device gives no coverage.
  std::optional<Evaluator> branches_;
  Results results_;
  Column outcomes_{Type::U64};
};

}  // namespace modcheck
