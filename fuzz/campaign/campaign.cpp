#include "fuzz/campaign/campaign.h"

#include <fmt/format.h>

#include <list>
#include <mutex>
#include <set>

#include "fuzz/check/proof.h"
#include "fuzz/check/target_check.h"
#include "fuzz/corpus/seeds.h"
#include "fuzz/worker/supervisor.h"
#include "oracle/files.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

/// Such a target can be run as well as one that was tested.
bool lacks_only_time(const Result& result) {
  return result.verdict == Verdict::Inconclusive && result.cut_short;
}

/// One target at one type, over the whole campaign.
struct Fuzzed {
  /// A proof leaves only the compiler and the device to test, and a sweep not even those.
  double weight() const {
    const Verdict verdict = lacks_only_time(job.result) ? Verdict::Tested : job.result.verdict;
    const double need = verdict == Verdict::Tested    ? 16
                        : verdict == Verdict::Refuted ? 4
                        : verdict == Verdict::Proved  ? 1
                                                      : 0;
    return is_gaining ? 4 * need : need;
  }

  Job& job;
  /// The causes that a reproducer in the corpus shows.
  std::set<Cause> saved;
  double seconds_given = 0;
  bool is_gaining = true;
};

class Campaign {
 public:
  Campaign(Suite suite, const CampaignOptions& options)
      : suite_(std::move(suite)), options_(options) {}

  std::vector<Result> run() {
    remove_partial_files(suite_.corpus_folder);
    // Completeness is for the gate to ask: one shard cannot have it.
    for (Entry& entry : suite_.entries) entry.settings.effort.require_complete = false;
    CheckOptions first = options_.check;
    // With one seed, shards and other campaigns find the same witnesses, and so save the same
    // files.
    first.seed = 0;
    first.sweep_deadline = after(options_.seconds / 2);
    first.on_progress = [&](const Progress& progress) { show(progress.target, progress.pairs); };
    check_entries(suite_, workshop_, first,
                  [&](const Entry& entry, Job& job) { enrol(entry, job); });
    in_parallel(options_.check.jobs, options_.check.jobs, [&](size_t) {
      while (fuzz_next()) {
      }
    });
    std::vector<Result> results = results_of(suite_, workshop_, options_.check.jobs);
    if (interrupted) {
      const std::string reason =
          fmt::format("the campaign was interrupted after {:.0f} s of {:.0f} s",
                      seconds_since(start_), options_.seconds);
      for (Result& result : results) result.mark_interrupted(reason);
    }
    if (!saving_.reason.empty()) results.push_back(saving_);
    return results;
  }

 private:
  void show(std::string_view target, uint64_t more_pairs) const {
    options_.on_status({std::min(1.0, seconds_since(start_) / options_.seconds),
                        pairs_ + more_pairs, findings_, new_inputs_, target});
  }

  void enrol(const Entry& entry, Job& job) {
    if (!job.plan || (job.result.verdict > Verdict::Refuted && !lacks_only_time(job.result)))
      return;
    Fuzzed target{job};
    const std::vector<Witness> witnesses = witnesses_of(suite_, entry, job.result);
    if (!witnesses.empty() && !job.result.findings.empty()) {
      attempt(job.result, false, [&] {
        Supervisor supervisor(*job.plan);
        for (const Witness& witness : witnesses) supervisor.replay({witness});
        for (const auto& seen : supervisor.sightings().by_cause()) target.saved.insert(seen.first);
      });
    }
    const std::scoped_lock lock(mutex_);
    pairs_ += job.result.pairs;
    findings_ += target.saved.size();
    save_findings(targets_.emplace_back(target));
  }

  /// A failure to save ends the campaign, which still reports all that it has found.
  template <class Write>
  void write_to_corpus(Write write) {
    attempt(saving_, false, write);
    if (!saving_.reason.empty()) deadline_ = Clock::now();
  }

  void save_findings(Fuzzed& target) {
    for (Finding& finding : target.job.result.findings) {
      if (!target.saved.insert(finding.failure.value().cause).second) continue;
      ++findings_;
      write_to_corpus([&] {
        finding.saved =
            save_reproducer(make_reproducer(target.job.result, finding), suite_.corpus_folder);
      });
    }
  }

  /// Gives one turn to the target that has had the least time for its weight.
  bool fuzz_next() {
    std::unique_lock lock(mutex_);
    const auto lag = [](const Fuzzed& target) {
      return target.weight() == 0 ? INFINITY : (target.seconds_given + 0.1) / target.weight();
    };
    const auto target = std::ranges::min_element(targets_, {}, lag);
    if (passed(deadline_) || target == targets_.end() || target->weight() == 0) return false;
    const double seconds =
        std::clamp(options_.seconds / static_cast<double>(8 * targets_.size()), 0.5, 20.0);
    target->seconds_given += seconds;
    // Each turn of each shard has a seed of its own.
    const Shard shard = options_.check.shard;
    const uint64_t seed = (options_.check.seed * 1'000'003 + turns_++) * shard.count + shard.index;
    const Deadline end = deadline_;
    lock.unlock();
    Result outcome;
    attempt(outcome, false, [&] { fuzz(*target, seed, seconds, end); });
    lock.lock();
    Result& result = target->job.result;
    if (!outcome.reason.empty() &&
        (result.verdict != Verdict::Refuted || outcome.verdict == Verdict::Error)) {
      result.verdict = outcome.verdict;
      result.cut_short = false;
      result.reason = outcome.reason;
    }
    return true;
  }

  void fuzz(Fuzzed& target, uint64_t seed, double seconds, Deadline end) {
    Result& result = target.job.result;
    const fs::path file = seed_file(suite_.corpus_folder, result);
    const Seeds before = read_seeds(file);
    const ScratchFolder folder;
    Supervisor supervisor(target.job.plan.value());
    // The turn starts only now, since it may have waited for its device.
    const Clock::time_point start = Clock::now();
    const Deadline deadline = std::min(end, after(seconds));
    const Tally tally = supervisor.run(
        {{.verb = Command::Verb::Fuzz,
          .seed = seed,
          .monitor_period = monitor_period(supervisor.plan(), true),
          .corpus = folder.path(),
          .inputs = {before.begin(), before.end()}}},
        {.deadline = deadline, .on_progress = [&](uint64_t pairs) { show(result.target, pairs); }});

    // libFuzzer has kept the inputs, old or new, that added coverage. That prunes the old ones.
    Seeds kept;
    for (const fs::path& input : files_under(folder.path())) {
      if (fs::file_size(input) > 0) kept.insert(read_file(input));
    }
    const auto added = std::ranges::count_if(
        kept, [&](const std::string& input) { return !before.contains(input); });

    const std::scoped_lock lock(mutex_);
    add_findings(supervisor, result);
    result.add_use({Engine::Fuzz, tally.judged, seconds_since(start)});
    result.pairs += tally.judged;
    result.seconds += seconds_since(start);
    save_findings(target);
    write_to_corpus(
        [&] { update_seeds(file, tally.inputs >= before.size() ? before : Seeds{}, kept); });
    // Comparisons of random values always add a trickle of inputs.
    target.is_gaining = 50 * added > std::ssize(before);
    pairs_ += tally.judged;
    new_inputs_ += added;
  }

  Suite suite_;
  const CampaignOptions& options_;
  Workshop workshop_;
  Clock::time_point start_ = Clock::now();
  std::atomic<uint64_t> pairs_ = 0;
  std::atomic<size_t> findings_ = 0;
  std::atomic<size_t> new_inputs_ = 0;

  /// Guards the members below, and the targets' results.
  std::mutex mutex_;
  Deadline deadline_ = after(options_.seconds);
  std::list<Fuzzed> targets_;
  Result saving_{.target = suite_.corpus_folder};
  uint64_t turns_ = 0;
};

}  // namespace

std::vector<Result> run_campaign(Suite suite, const CampaignOptions& options) {
  return Campaign(std::move(suite), options).run();
}

}  // namespace modcheck
