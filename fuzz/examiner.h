#pragma once

#include <functional>

#include "fuzz/plan.h"
#include "oracle/judge.h"

namespace modcheck {

/// Takes a batch through the monitor, the real backend and the judge. It runs target code, so it
/// belongs in a worker.
class Examiner {
 public:
  /// Throws InputError, or Unavailable if a device that was asked for is missing.
  explicit Examiner(Plan plan);

  const Plan& plan() const { return plan_; }
  const Setup& setup() const { return setup_; }
  size_t batch_size() const;

  /// Uses the batch up. The result, which includes excused failures, lasts until the next call.
  std::span<const Failure> examine(Batch& batch);
  std::span<const Failure> examine(std::span<const Pair> pairs);
  std::span<const Failure> examine(const Call& call);

  Observation observe(const Witness& witness);

  Tally tally;
  RunLimits limits;
  /// The monitor sees one batch in this many, and any that fails. More than 1 is sound only where
  /// no site can be reached.
  uint32_t monitor_period = 1;
  /// Sees each batch before target code does.
  std::function<void(const Batch&)> before_run;

 private:
  void open_subject();
  void run(
      Runner& runner, const Batch& batch, Results& results,
      const std::function<void()>& meanwhile = [] {}) const;
  void drop(Batch& batch, std::span<const uint32_t> indices);
  void drop_quarantined(Batch& batch);
  void screen_open_bits(Batch& batch);
  void record_stops(Batch& batch, const Results& results, Blame blame);
  void record_stop(Pair pair, Stop stop, Blame blame);
  void record_mismatches(const Batch& batch);
  void mark_known();
  void run_subject(const Batch& batch);
  void remember_call(const Batch& batch);

  Plan plan_;
  Setup setup_;
  Judge judge_;
  std::unique_ptr<Runner> subject_;
  /// Says what the source means: the checked native build, or else the formula.
  std::unique_ptr<Runner> monitor_;
  /// The formula beside a native monitor, which cannot see a result that depends on open bits.
  std::unique_ptr<Runner> open_bits_monitor_;

  Results source_results_;
  Results backend_results_;
  /// 1 for each pair that the monitor has no value for.
  Column unmonitored_{Type::U8};
  /// For an array target: the batch in hand as it was at first, once a failure may need it.
  std::shared_ptr<const Call> call_;
  uint32_t batches_until_monitor_ = 0;
  bool runs_subject_ = false;
  std::vector<uint32_t> stopped_;
  std::vector<Failure> failures_;
};

}  // namespace modcheck
