#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// A backend that computes a whole array in one call. When a call fails, it finds the elements
/// that are to blame, and calls again without them.
class ArrayRunner : public Runner {
 public:
  void run(const Batch& batch, Results& results, const RunLimits& limits) final;

 protected:
  /// Why the call gave no values, if it gave none. The stop's index is not read.
  virtual std::optional<Stop> call(const Batch& batch, Column& out, const RunLimits& limits) = 0;
  /// True if such a stop takes far longer than a call.
  virtual bool is_costly(const Stop& stop) const { return stop.reason == Stop::Reason::Hang; }

 private:
  class Search;

  /// A pair that makes a costly stop on its own. It is not run again.
  struct Killer {
    Pair pair;
    DivisorForm divisor = DivisorForm::Array;
    Stop stop;
  };

  std::vector<Killer> killers_;
};

}  // namespace modcheck
