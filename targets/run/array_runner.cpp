#include "targets/run/array_runner.h"

#include <cmath>
#include <map>

namespace modcheck {

/// A failing call may cost a restart and a passing one costs little, so this scans chunks of about
/// the square root of the length, where bisection would fail far more often.
class ArrayRunner::Search {
 public:
  Search(ArrayRunner& runner, const Batch& batch, Results& results, RunLimits limits)
      : runner_(runner),
        batch_(batch),
        results_(results),
        limits_(std::move(limits)),
        part_(batch.type()),
        scratch_(batch.type()) {
    part_.layout = batch.layout;
  }

  void run() {
    recall_killers();
    std::optional<Stop> stop = call_with_rest();
    limits_.meanwhile = [] {};
    if (stop && stop->reason == Stop::Reason::Skipped) {
      stops_.clear();
    } else if (stop && batch_.size() == 1) {
      blame(0, *stop, true);
    } else if (stop) {
      limits_.patience = std::min(limits_.patience, stop->reason == Stop::Reason::Hang
                                                        ? 10 * RunLimits::kShortPatience
                                                        : limits_.patience);
      const size_t known = stops_.size();
      scan(0, batch_.size(), false);
      if (stops_.size() > known && !is_spent()) stop = call_with_rest();
      // What is left fails only in company, so the length is kept.
      if (stop && !is_spent() && !fails_at_this_length()) scan(0, batch_.size(), true);
      if (stop && stops_.size() == known) blame(first_clean(), *stop, false);
    }
    for (uint32_t i = 0; stop && i < batch_.size(); ++i) stops_.try_emplace(i, Stop{i});
    for (const auto& entry : stops_) results_.stops.push_back(entry.second);
  }

 private:
  static constexpr int kMostCostly = 1;

  /// A kernel may fail for its launch's sake on every pair.
  static constexpr size_t kMostBlamedInLaunch = 64;

  bool is_spent() const {
    return costly_ >= kMostCostly || found_in_company_ ||
           (is_launch_ && stops_.size() >= kMostBlamedInLaunch);
  }

  void blame(uint32_t index, Stop stop, bool is_alone) {
    stop.index = index;
    stops_[index] = stop;
    if (!runner_.is_costly(stop)) return;
    ++costly_;
    if (is_alone && stop.reason != Stop::Reason::Hang && !is_launch_)
      runner_.killers_.push_back({batch_[index], batch_.layout.divisor, stop});
  }

  void recall_killers() {
    for (const Killer& killer : runner_.killers_) {
      for (uint32_t i = 0; killer.divisor == batch_.layout.divisor && i < batch_.size(); ++i) {
        if (batch_[i] == killer.pair) stops_[i] = {i, killer.stop.reason, killer.stop.code};
      }
    }
  }

  uint32_t first_clean() const {
    uint32_t index = 0;
    while (stops_.contains(index)) ++index;
    return index;
  }

  /// Copies of a clean pair take the place of those that stop, and of those outside the range.
  void fill(size_t begin, size_t end, bool keeps_length) {
    const size_t first = keeps_length ? 0 : begin;
    const Pair filler = batch_[first_clean()];
    part_.resize(keeps_length ? batch_.size() : end - begin);
    for (size_t i = first; i < first + part_.size(); ++i)
      part_.set(i - first, i >= begin && i < end ? batch_[i] : filler);
    for (auto stop = stops_.lower_bound(begin); stop != stops_.lower_bound(end); ++stop)
      part_.set(stop->first - first, filler);
  }

  /// True if copies of one clean pair fail, so that no other pair is to blame.
  bool fails_at_this_length() {
    if (stops_.size() == batch_.size()) return false;
    fill(0, 0, true);
    scratch_.resize(part_.size());
    return runner_.call(part_, scratch_, limits_).has_value();
  }

  std::optional<Stop> call_with_rest() {
    if (stops_.size() == batch_.size()) return std::nullopt;
    if (!stops_.empty()) fill(0, batch_.size(), true);
    return runner_.call(stops_.empty() ? batch_ : part_, results_.values, limits_);
  }

  void scan(size_t begin, size_t end, bool keeps_length) {
    constexpr size_t kFew = 300;
    const size_t step = end - begin <= kFew ? 1 : static_cast<size_t>(std::sqrt(end - begin));
    for (size_t start = begin; start < end && !is_spent() && stops_.size() < batch_.size();
         start += step) {
      if (step == 1 && stops_.contains(start)) continue;
      const size_t limit = std::min(start + step, end);
      fill(start, limit, keeps_length);
      scratch_.resize(part_.size());
      const std::optional<Stop> stop = runner_.call(part_, scratch_, limits_);
      if (stop && step > 1) scan(start, limit, keeps_length);
      if (stop && step == 1) blame(start, *stop, !keeps_length);
      if (stop && keeps_length) found_in_company_ = true;
      if (stop && passed(limits_.deadline) && !stops_.empty()) costly_ = kMostCostly;
    }
  }

  ArrayRunner& runner_;
  const Batch& batch_;
  Results& results_;
  RunLimits limits_;
  Batch part_;
  Column scratch_;
  std::map<uint32_t, Stop> stops_;
  const bool is_launch_ = runner_.layouts().value().launch.has_value();
  int costly_ = 0;
  bool found_in_company_ = false;
};

void ArrayRunner::run(const Batch& batch, Results& results, const RunLimits& limits) {
  Search(*this, batch, results, limits).run();
}

}  // namespace modcheck
