#include "fuzz/check/target_check.h"

#include <fmt/format.h>

#include <future>

#include "fuzz/check/findings.h"
#include "fuzz/check/plane.h"
#include "fuzz/check/proof.h"
#include "fuzz/check/verdict.h"
#include "fuzz/engines/sweep.h"
#include "oracle/errors.h"
#include "oracle/model/target_model.h"
#include "oracle/text.h"
#include "targets/run/backend.h"

namespace modcheck {
namespace {

using Verb = Command::Verb;

/// After a first failure, this long is left for finding other causes.
constexpr double kGraceSeconds = 0.2;
constexpr double kGraceSecondsOfEdges = 2;
constexpr double kUsualEffort = 1.5;
constexpr uint64_t kSmallSweep = 1 << 16;
/// The parts of the time that are left however long the prover took, and that fuzzing gets ahead of
/// a long sweep.
constexpr double kPartAfterProof = 0.3;
constexpr double kFuzzPartBeforeSweep = 0.2;

std::string standalone_script(const Plan& plan, const Setup& setup, const Failure& failure) {
  const std::optional<Program>& program = plan.target.subject;
  const auto script = program ? backend_named(program->backend).script : nullptr;
  if (script == nullptr || !failure.call) return {};
  return script({*program, setup.device.value(), plan.contract, *failure.call, failure.pair,
                 failure.cause.reason});
}

class TargetCheck {
 public:
  TargetCheck(const CheckOptions& options, Result& result)
      : options_(options),
        result_(result),
        seconds_(options.seconds.value_or(CheckOptions::kDefaultSeconds)),
        unbounded_(!options.seconds &&
                   (options.require_complete || asked_for(Engine::Sweep) || options.fuzz_runs)) {}

  void run(Plan plan, const std::vector<Witness>& first) {
    if (!plan.contract.assume.empty() || plan.contract.divisor)
      plan.seeds = pair_in_domain(plan.contract);
    Supervisor supervisor(std::move(plan));
    deadline_ = after(seconds_);
    tally_ += supervisor.replay(first);
    run_engines(supervisor);
    collect_findings(supervisor, result_);
    if (supervisor.plan().contract.exceptional == Exceptional::Report && !interrupted) {
      constexpr double kSeconds = 5;
      Solver describer({.deadline = after(kSeconds)});
      result_.exceptional = describe_exceptional(supervisor, describer);
    }
    conclude(supervisor);
    if (options_.maps_plane && !result_.findings.empty() && !interrupted)
      result_.plane = map_plane(supervisor, result_.findings);
  }

 private:
  bool asked_for(Engine engine) const { return std::ranges::contains(options_.engines, engine); }
  bool wants(Engine engine, bool by_default) const {
    return !interrupted && (options_.engines.empty() ? by_default : asked_for(engine));
  }

  static std::vector<Pair> pair_in_domain(const Contract& contract) {
    Solver solver({.deadline = after(CheckOptions::kDefaultSeconds)});
    const Answer answer = find_pair_in_domain(contract, solver);
    if (answer.found()) return {pair_of(answer, contract)};
    if (!answer.impossible()) return {};
    throw InputError(
        fmt::format("no {} pair with a right value satisfies {}: there is nothing to check",
                    name(contract.type),
                    contract.assume.empty() ? "--divisor" : "--assume '" + contract.assume + "'"));
  }

  void prove(Supervisor& supervisor) {
    Solver solver(proof_options(options_, kUsualEffort,
                                fmt::format("{} {} {} {}", result_.target, result_.op, result_.type,
                                            replace_all(result_.divisor, "-", "minus "))));
    proof_ = attempt_proof(supervisor, solver);

    result_.engines.push_back({Engine::Prove, 0, solver.seconds()});
    deadline_ = std::max(deadline_, after(kPartAfterProof * seconds_));
  }

  void run_engines(Supervisor& supervisor) {
    const std::optional<uint64_t> size = sweep_size(supervisor.plan().contract);
    const bool is_small = size && *size <= kSmallSweep;
    const auto open = [&] {
      return !proof_.proved && !supervisor.refuted() && !is_swept() && !ran_every_pair_;
    };

    if (wants(Engine::Edges, true)) {
      run_engine(supervisor, Engine::Edges, {{.verb = Verb::Edges, .seed = options_.seed}},
                 options_.fuzz_runs ? EngineLimits{} : EngineLimits{bound(), kGraceSecondsOfEdges});
    }
    proof_.obstacle = "the prover was not run";
    if (wants(Engine::Prove, true)) prove(supervisor);
    if (size && wants(Engine::Sweep, is_small && !proof_.proved)) sweep(supervisor);
    const bool has_time =
        (!options_.fuzz_runs || options_.require_complete || options_.sweep_deadline) &&
        !supervisor.setup().layouts;
    const bool sweeps_after = size && wants(Engine::Sweep, open() && has_time) && !sweep_is_whole_;
    const bool may_hide_causes =
        supervisor.refuted() && !proof_.found_every_site && !is_swept() && !passed(bound());
    if (wants(Engine::Fuzz, open() || may_hide_causes || options_.fuzz_runs)) {
      fuzz(supervisor,
           sweeps_after ? std::min(deadline_, after(kFuzzPartBeforeSweep * seconds_)) : deadline_);
    }
    if (sweeps_after && wants(Engine::Sweep, open())) sweep(supervisor);
  }

  bool is_swept() const { return sweep_is_whole_.value_or(false); }

  Deadline bound() const { return unbounded_ ? kNoDeadline : deadline_; }

  Tally run_engine(Supervisor& supervisor, Engine engine, const std::vector<Command>& commands,
                   EngineLimits limits, std::optional<uint64_t> total = std::nullopt) {
    const Clock::time_point start = Clock::now();
    if (options_.on_progress) {
      limits.on_progress = [&, deadline = limits.deadline](uint64_t pairs) {
        const double by_time = seconds_since(start) / seconds_between(start, deadline);
        const double by_count =
            total ? static_cast<double>(pairs) / static_cast<double>(*total) : 0;
        options_.on_progress(
            {result_.target, engine, pairs, std::clamp(std::max(by_time, by_count), 0.0, 1.0)});
      };
    }
    const Tally tally = supervisor.run(commands, limits);
    result_.engines.push_back({engine, tally.judged, seconds_since(start)});
    tally_ += tally;
    return tally;
  }

  void sweep(Supervisor& supervisor) {
    const uint64_t size = sweep_size(supervisor.plan().contract, options_.shard).value();
    const uint32_t jobs = size > 1 << 20 ? options_.jobs : 1;
    std::vector<Command> commands;
    commands.reserve(jobs);
    // A device that happens to be right must not hide a source that is wrong, on even one pair.
    const std::optional<Program>& subject = supervisor.plan().target.subject;
    const bool is_own_build = subject && backend_named(subject->backend).is_native() &&
                              subject->form == Program::Form::Loop;
    const uint32_t period = size > 1 << 20 ? monitor_period(supervisor.plan(), !is_own_build) : 1;
    for (uint32_t i = 0; i < jobs; ++i)
      commands.push_back({.verb = Verb::Sweep,
                          .monitor_period = period,
                          .shard = options_.shard,
                          .part = {i, jobs}});
    // A small sweep takes no time to speak of, so a busy machine should not lose it.
    const bool is_instant = size <= kSmallSweep && !supervisor.setup().layouts;
    EngineLimits limits{options_.sweep_deadline.value_or(bound())};
    if (is_instant)
      limits.deadline = std::max(limits.deadline, after(CheckOptions::kDefaultSeconds));
    if (!asked_for(Engine::Sweep)) limits.grace = kGraceSeconds;
    const Tally tally = run_engine(supervisor, Engine::Sweep, commands, limits, size);
    could_exhaust_ = runs_every_behaviour(supervisor);
    const bool ran_all = tally.judged + tally.outside_domain == size;
    result_.cut_short = !ran_all && passed(limits.deadline);
    ran_every_pair_ = ran_all && options_.shard.count == 1 && !supervisor.setup().layouts;
    sweep_is_whole_ = ran_all && tally.unmonitored == 0 && could_exhaust_;
  }

  /// False where one run of a pair is only one of the things that it may do on the real platform.
  static bool runs_every_behaviour(const Supervisor& supervisor) {
    const Target& target = supervisor.plan().target;
    if (!target.why_never_exhausted.empty() || supervisor.setup().layouts) return false;
    if (!target.formula) return true;
    const bool is_real = supervisor.setup().device && target.stand_in.empty();
    // Another device, or the same compiler in another context, may round differently.
    if (target.formula->contains(Op::Loose) && !(is_real && target.has_one_rounding)) return false;
    return target.formula->input_count() <= 2 && (is_real || target.needs.empty());
  }

  void fuzz(Supervisor& supervisor, Deadline deadline) {
    const unsigned jobs = options_.fuzz_runs || supervisor.refuted() ? 1 : options_.jobs;
    // After a proof, fuzzing only tests the compiler and the device.
    std::optional<uint64_t> runs = options_.fuzz_runs;
    if (runs)
      *runs = options_.fuzz_seeds.size() + *runs / (proof_.proved || supervisor.refuted() ? 10 : 1);
    std::vector<Command> commands;
    commands.reserve(jobs);
    // A short run would not earn back the question to Z3.
    const bool is_short = runs || supervisor.refuted() || seconds_until(deadline) < kGraceSeconds;
    const uint32_t period = is_short ? 1 : monitor_period(supervisor.plan(), false);
    for (unsigned i = 0; i < jobs; ++i) {
      commands.push_back({.verb = Verb::Fuzz,
                          .seed = options_.seed * 1024 + i,
                          .monitor_period = period,
                          .runs = runs,
                          .inputs = options_.fuzz_seeds});
    }
    run_engine(supervisor, Engine::Fuzz, commands,
               options_.fuzz_runs ? EngineLimits{} : EngineLimits{deadline, kGraceSeconds});
  }

  std::string why_inconclusive(const Supervisor& supervisor) const {
    if (interrupted) return "the check was interrupted";
    if (!supervisor.incident().empty()) return supervisor.incident();
    if (proof_.contradicted) return proof_.obstacle;
    if (!supervisor.plan().target.doubt.empty()) return supervisor.plan().target.doubt;
    if (proof_.proved && (tally_.judged > 0 || !supervisor.plan().seeds.empty() ||
                          supervisor.plan().contract.assume.empty()))
      return {};
    if (tally_.unmonitored > 0) return "undefined behaviour would go unseen, and " + no_proof();
    if (tally_.judged == 0 && asked_for(Engine::Sweep) && !sweep_is_whole_) {
      return "a sweep needs a type of up to 16 bits, or of 32 bits with --divisor";
    }
    if (tally_.judged == 0) return "no pair was run, and " + no_proof();

    return {};
  }

  std::string no_proof() const {
    if (is_swept())
      return "it swept only shard " + options_.shard.text() + ": `modcheck merge` joins them";
    const bool cut_short = sweep_is_whole_ && !unbounded_ && passed(deadline_) && could_exhaust_;
    return "there is no proof, because " + proof_.obstacle +
           (cut_short ? "; --require complete lets the sweep finish" : "");
  }

  void conclude(const Supervisor& supervisor) {
    const Plan& plan = supervisor.plan();
    result_.pairs = tally_.judged;
    result_.device = supervisor.setup().device;
    result_.ran_on = describe_setup(plan, supervisor.setup());
    if (!plan.contract.assume.empty()) result_.assumes.push_back(plan.contract.assume);
    std::ranges::copy(plan.target.assumes, std::back_inserter(result_.assumes));
    const std::string doubt = why_inconclusive(supervisor);
    result_.swept = is_swept() && result_.findings.empty() && doubt.empty() && !proof_.proved;
    decide({.doubt = doubt,
            .is_proved = proof_.proved,
            .is_exhausted = is_swept() && options_.shard.count == 1,
            .is_tested = true,
            .shortfall = no_proof(),
            .ran_out_of_time = proof_.ran_out_of_time,
            .must_be_complete = options_.require_complete},
           result_);
    if (result_.verdict == Verdict::Proved) result_.assumes.append_range(plan.target.needs);
  }

  const CheckOptions& options_;
  Result& result_;
  double seconds_;
  bool unbounded_;
  Deadline deadline_;
  Proof proof_;

  /// Empty if no sweep was run.
  std::optional<bool> sweep_is_whole_;
  bool could_exhaust_ = false;
  /// Then fuzzing could only repeat them, even if that settles nothing.
  bool ran_every_pair_ = false;
  Tally tally_;
};

}  // namespace

void check_plan(Plan plan, const CheckOptions& options, const std::vector<Witness>& first,
                Result& result) {
  TargetCheck(options, result).run(std::move(plan), first);
}

void add_findings(Supervisor& supervisor, Result& result) {
  collect_findings(supervisor, result);
  Evidence evidence = evidence_of(result);
  evidence.doubt = supervisor.incident();
  if (!evidence.doubt.empty()) result.cut_short = false;
  if (result.verdict <= Verdict::Inconclusive) decide(evidence, result);
}

void collect_findings(Supervisor& supervisor, Result& result) {
  const Plan& plan = supervisor.plan();
  if (result.known.empty()) {
    for (const KnownFinding& known : plan.contract.known) result.known.push_back({known});
  }
  // Each script takes a start of Python to confirm, so they run side by side.
  std::vector<std::pair<size_t, std::future<std::string>>> scripts;
  const std::map<Cause, Sighting>& sightings = supervisor.sightings().by_cause();
  for (const auto& [cause, sighting] : sightings) {
    // One finding of a kind against the source is enough.
    Cause plain = cause;
    plain.blame = Blame::Source;
    if (cause.blame == Blame::SourceAlone && sightings.contains(plain)) continue;
    std::vector<Finding>& list =
        plan.contract.allows(cause.kind) ? result.allowed : result.findings;
    const auto earlier = std::ranges::find(
        list, cause, [](const Finding& finding) { return finding.failure.value().cause; });
    if (earlier != list.end()) earlier->count += sighting.count;
    if (earlier != list.end() || (cause.known && result.known[*cause.known].witness)) continue;

    const std::optional<Failure> simplest = interrupted || sighting.failure.is_deduced
                                                ? sighting.failure
                                                : supervisor.shrink(sighting.failure);
    const Failure& failure = simplest ? *simplest : sighting.failure;
    Finding finding = describe_failure(supervisor, failure);
    finding.count = std::max<uint64_t>(sighting.count, 1);
    if (!simplest)
      finding.note =
          "it failed in a batch, but not when run alone: the target depends on more than its "
          "operands";
    if (!cause.is_excused_by(plan.contract))
      scripts.emplace_back(result.findings.size(),
                           std::async(std::launch::async, standalone_script, std::cref(plan),
                                      supervisor.setup(), failure));
    if (cause.known) {
      result.known[*cause.known].witness = finding;
    } else {
      list.push_back(finding);
    }
  }
  for (auto& [index, script] : scripts) result.findings[index].script = script.get();
}

}  // namespace modcheck
