#include "fuzz/examiner.h"

#include <cstring>

#include "oracle/errors.h"
#include "oracle/value.h"
#include "targets/run/formula_runner.h"

namespace modcheck {

using Reason = Stop::Reason;

Examiner::Examiner(Plan plan)
    : plan_(std::move(plan)),
      judge_(plan_.contract),
      source_results_(plan_.contract.type),
      backend_results_(plan_.contract.type) {
  const Target& target = plan_.target;
  open_subject();
  if (target.monitor) monitor_ = open_runner(*target.monitor, plan_.contract);
  if (target.formula && (!monitor_ || target.formula->input_count() > 2)) {
    (monitor_ ? open_bits_monitor_ : monitor_) =
        open_formula(*target.formula, plan_.contract.type, target.open_bits_site);
  }
  if (!subject_ && !monitor_) throw Unavailable("nothing can run: " + setup_.why_no_device);
  if (subject_ && monitor_ && !subject_->takes(Batch(plan_.contract.type, std::array{Pair{}}))) {
    subject_.reset();
    setup_.device.reset();
    setup_.why_no_device = "its launch is too large to run whole";
  }
  setup_.layouts = (subject_ ? subject_ : monitor_)->layouts();
}

void Examiner::open_subject() {
  const std::optional<Program>& program = plan_.target.subject;
  setup_.why_no_device = plan_.target.why_not_run;
  if (!program) return;
  try {
    subject_ = open_runner(*program, plan_.contract);
    setup_.device = subject_->device();
  } catch (const EnvironmentLacking& error) {
    setup_.why_no_device = error.what();
  } catch (const Unavailable& error) {
    if (!program->device.empty()) throw;
    setup_.why_no_device = error.what();
  }
}

size_t Examiner::batch_size() const { return (subject_ ? subject_ : monitor_)->batch_size(); }

void Examiner::run(Runner& runner, const Batch& batch, Results& results,
                   const std::function<void()>& meanwhile) const {
  results.values.resize(batch.size());
  results.stops.clear();
  RunLimits own = limits;
  own.meanwhile = meanwhile;
  if (batch.size() > 0) runner.run(batch, results, own);
}

std::span<const Failure> Examiner::examine(std::span<const Pair> pairs) {
  Batch batch(plan_.contract.type, pairs);
  return examine(batch);
}

std::span<const Failure> Examiner::examine(const Call& call) {
  Batch batch(plan_.contract.type, call.pairs);
  batch.layout = call.layout;
  return examine(batch);
}

void Examiner::run_subject(const Batch& batch) {
  run(*subject_, batch, backend_results_, [&] { judge_.anticipate(batch); });
}

void Examiner::remember_call(const Batch& batch) {
  if (setup_.layouts && !call_)
    call_ = std::make_shared<const Call>(Call{batch.layout, batch.pairs()});
}

std::span<const Failure> Examiner::examine(Batch& batch) {
  failures_.clear();
  call_.reset();
  const Contract& contract = plan_.contract;
  const std::span<const uint32_t> outside = judge_.outside_domain(batch);
  tally.outside_domain += outside.size();
  batch.remove(outside);
  drop_quarantined(batch);
  if (before_run) before_run(batch);
  // The monitor can run a part of a launch that is too large for the subject.
  runs_subject_ = subject_ && (!monitor_ || batch.size() == 0 || subject_->takes(batch));
  const bool subject_goes_first = runs_subject_ && monitor_period > 1 && batches_until_monitor_ > 0;
  if (subject_goes_first) {
    --batches_until_monitor_;
    run_subject(batch);
    if (judge_.compare(batch, backend_results_.values).empty() && backend_results_.stops.empty()) {
      tally.judged += batch.size();
      return {};
    }
  }

  source_results_.values.resize(batch.size());
  backend_results_.values.resize(batch.size());
  unmonitored_.resize(batch.size());
  std::memset(unmonitored_.data(), monitor_ ? 0 : 1, batch.size());
  const Blame for_subject = monitor_ ? Blame::Backend : Blame::Source;
  if (subject_goes_first) record_stops(batch, backend_results_, for_subject);
  if (open_bits_monitor_) screen_open_bits(batch);
  if (monitor_) {
    run(*monitor_, batch, source_results_);
    record_stops(batch, source_results_, Blame::Source);
  }
  if (runs_subject_ && !subject_goes_first) {
    run_subject(batch);
    record_stops(batch, backend_results_, for_subject);
  }
  record_mismatches(batch);
  batches_until_monitor_ = failures_.empty() ? monitor_period - 1 : 0;
  if (!failures_.empty()) remember_call(batch);
  for (Failure& failure : failures_) failure.call = call_;
  tally.judged += batch.size();
  if (!contract.known.empty() && !failures_.empty()) mark_known();
  return failures_;
}

void Examiner::drop(Batch& batch, std::span<const uint32_t> indices) {
  batch.remove(indices);
  for (Column* column : {&source_results_.values, &backend_results_.values, &unmonitored_}) {
    column->remove(indices);
  }
}

void Examiner::drop_quarantined(Batch& batch) {
  if (plan_.quarantined.empty()) return;
  stopped_.clear();
  for (uint32_t i = 0; i < batch.size(); ++i) {
    if (std::ranges::contains(plan_.quarantined, batch[i])) stopped_.push_back(i);
  }
  tally.skipped += stopped_.size();
  batch.remove(stopped_);
}

void Examiner::screen_open_bits(Batch& batch) {
  run(*open_bits_monitor_, batch, source_results_);
  std::erase_if(source_results_.stops,
                [&](const Stop& stop) { return stop.code != plan_.target.open_bits_site; });
  record_stops(batch, source_results_, Blame::Source);
}

void Examiner::record_stops(Batch& batch, const Results& results, Blame blame) {
  stopped_.clear();
  if (!results.stops.empty()) remember_call(batch);
  for (const Stop& stop : results.stops) {
    const bool unmodelled =
        stop.reason == Reason::Site && plan_.target.sites[stop.code].hazard == Hazard::Unmodelled;
    tally.unmonitored += unmodelled ? 1 : 0;
    if (unmodelled && subject_) {
      unmonitored_.set(stop.index, 1);
      continue;
    }
    stopped_.push_back(stop.index);
    if (unmodelled || stop.reason == Reason::Skipped) {
      ++tally.skipped;
    } else {
      ++tally.judged;
      record_stop(batch[stop.index], stop, unmonitored_[stop.index] != 0 ? Blame::Source : blame);
    }
  }
  drop(batch, stopped_);
}

void Examiner::record_stop(Pair pair, Stop stop, Blame blame) {
  // A GPU has no traps: one on the CPU that stands in for it shows undefined behaviour.
  Kind kind = plan_.target.stand_in.empty() ? Kind::Crash : Kind::Undefined;
  if (stop.reason == Reason::Hang) {
    kind = Kind::Hang;
    limits.patience = RunLimits::kShortPatience;
  } else if (stop.reason == Reason::Overrun || stop.reason == Reason::Unwritten ||
             stop.reason == Reason::WhenEmpty) {
    kind = stop.reason == Reason::Unwritten ? Kind::WrongValue : Kind::Undefined;
  } else if (stop.reason == Reason::Raised && magnitude(plan_.contract.type, pair.b) == 0) {
    // Python itself raises here, so this is no crash. It is just not NumPy's value.
    if (!judge_.expected(pair)) return;
    kind = Kind::WrongValue;
  } else if (stop.reason == Reason::Site) {
    const Hazard hazard = plan_.target.sites[stop.code].hazard;
    if (gives_a_value(hazard) && !judge_.expected(pair)) return;
    kind = kind_of(hazard);
  }
  failures_.push_back({{kind, stop.reason, stop.code, blame}, pair});
}

void Examiner::record_mismatches(const Batch& batch) {
  const Column& source = source_results_.values;
  const Column& actual = runs_subject_ ? backend_results_.values : source;
  const bool agree =
      !monitor_ || batch.size() == 0 ||
      std::memcmp(source.data(), actual.data(), batch.size() * byte_size(batch.type())) == 0;
  const auto disagree_at = [&](size_t i) {
    return !agree && unmonitored_[i] == 0 && !same_value(batch.type(), source[i], actual[i]);
  };
  const auto is_right = [&](const Column& values, size_t i) {
    return same_value(batch.type(), values[i], judge_.expected(batch[i]).value_or(values[i]));
  };
  for (const auto [i, kind] : judge_.compare(batch, actual)) {
    const Blame blame = disagree_at(i) && is_right(source, i) ? Blame::Backend : Blame::Source;
    failures_.push_back({{.kind = kind, .blame = blame}, batch[i], actual[i], nullptr, i});
  }
  if (agree) return;
  for (const auto [i, kind] : judge_.compare(batch, source)) {
    if (!disagree_at(i) || !is_right(actual, i)) continue;
    failures_.push_back({{.kind = kind, .blame = Blame::SourceAlone}, batch[i], source[i]});
  }
}

void Examiner::mark_known() {
  Batch failing(plan_.contract.type);
  failing.resize(failures_.size());
  for (size_t i = 0; i < failures_.size(); ++i) failing.set(i, failures_[i].pair);
  for (uint32_t k = 0; k < plan_.contract.known.size(); ++k) {
    const Column& covered = judge_.covered_by(k, failing);
    for (size_t i = 0; i < failures_.size(); ++i) {
      Cause& cause = failures_[i].cause;
      if (!cause.known && cause.kind == plan_.contract.known[k].kind && covered[i] != 0)
        cause.known = k;
    }
  }
}

Observation Examiner::observe(const Witness& witness) {
  const std::vector<Pair> pairs =
      witness.call && setup_.layouts ? witness.call->pairs : std::vector{witness.pair};
  const size_t index = (std::ranges::find(pairs, witness.pair) - pairs.begin()) % pairs.size();
  Batch batch(plan_.contract.type, pairs);
  if (witness.call) batch.layout = witness.call->layout;
  const RunLimits usual = std::exchange(limits, {.patience = 10 * RunLimits::kShortPatience});
  Observation seen;
  const auto ask = [&](Runner& runner, std::optional<Stop>& stop) {
    run(runner, batch, source_results_);
    seen.value = source_results_.values[index];
    if (source_results_.stops.empty()) return;
    stop = source_results_.stops.front();
    seen.value.reset();
    if (stop->reason == Reason::Raised) seen.error = runner.last_error();
  };
  if (monitor_) ask(*monitor_, seen.in_source);
  // A device cannot be stopped, and may lose itself over undefined memory accesses.
  const bool is_safe = !seen.in_source || seen.in_source->reason == Reason::Site;
  if (subject_ && is_safe && subject_->takes(batch)) ask(*subject_, seen.in_backend);
  limits = usual;
  return seen;
}

}  // namespace modcheck
