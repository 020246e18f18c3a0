#include "fuzz/corpus/replay.h"

#include <fmt/format.h>

#include <set>

#include "fuzz/check/findings.h"
#include "fuzz/check/target_check.h"
#include "fuzz/check/verdict.h"
#include "fuzz/engines/layouts.h"
#include "fuzz/inputs/fuzz_input.h"
#include "fuzz/request/identity.h"
#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/formula/trace.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

void add_trace(const Plan& plan, Finding& finding) {
  if (!plan.target.formula) return;
  for (const auto& [step, value] :
       trace(*plan.target.formula, plan.contract.type, finding.failure.value().pair)) {
    finding.trace.push_back({step, value});
  }
}

void conclude(const Supervisor& supervisor, const Tally& tally, Result& result) {
  result.pairs = tally.judged;
  result.device = supervisor.setup().device;
  result.ran_on = describe_setup(supervisor.plan(), supervisor.setup());
  for (Finding& finding : result.findings) add_trace(supervisor.plan(), finding);
  decide(
      {.is_tested = tally.judged > 0 && tally.unmonitored == 0 && tally.skipped == 0,
       .shortfall = tally.judged + tally.skipped == 0
                        ? "its operands lie outside its own contract"
                        : "its operands could not be run under the checks for undefined behaviour"},
      result);
  if (result.passes()) result.reason.clear();
}

void replay_witness(Supervisor& supervisor, const Witness& witness, Result& result) {
  const Pair pair = witness.pair;
  const Plan& plan = supervisor.plan();
  if (plan.contract.divisor.value_or(pair.b) != pair.b) {
    throw InputError(result.reproducer + ": its operand b is not its divisor");
  }
  const Supervisor::Examined examined = supervisor.examine({pair}, witness.call);
  std::set<Cause> causes;
  for (const Failure& failure : examined.failures) {
    if (!causes.insert(failure.cause).second) continue;
    (failure.cause.is_excused_by(plan.contract) ? result.allowed : result.findings)
        .push_back(describe_failure(supervisor, failure));
  }
  conclude(supervisor, examined.tally, result);
}

/// A finding is fixed only if it is fixed in every variant of its target.
int gravity(const Result& result) {
  return result.verdict == Verdict::Error     ? 3
         : result.verdict == Verdict::Refuted ? 2
                                              : int{!result.passes()};
}

Batch expand_input(const fs::path& file, const Contract& contract) {
  const std::string bytes = read_file(file);
  const std::optional<FuzzInput> input =
      FuzzInput::decode({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
  if (!input) {
    throw InputError(fmt::format("{} is not a whole modcheck fuzz input of format {}",
                                 file.string(), FuzzInput::kVersion));
  }
  Batch batch(contract.type);
  generate(input->recipe, input->literals, contract.divisor, batch);
  return batch;
}

}  // namespace

LoadedCorpus load_reproducers(const std::vector<fs::path>& files) {
  LoadedCorpus corpus;
  for (const fs::path& file : files) {
    Result result{.target = file, .location = {file}, .reproducer = file};
    attempt(result, false, [&] { corpus.reproducers.push_back(read_reproducer(file)); });
    if (!result.reason.empty()) corpus.damaged.push_back(result);
  }
  return corpus;
}

std::vector<Result> replay(Workshop& workshop, const std::vector<Reproducer>& reproducers,
                           unsigned threads) {
  std::map<std::string, std::vector<size_t>> by_target;
  for (size_t i = 0; i < reproducers.size(); ++i)
    by_target[identity({reproducers[i].spec}, Option::Level::Run)].push_back(i);
  std::vector<std::vector<size_t>> groups;
  groups.reserve(by_target.size());
  for (auto& entry : by_target) groups.push_back(std::move(entry.second));

  std::vector<std::vector<Result>> of_each(reproducers.size());
  in_parallel(groups.size(), threads, [&](size_t g) {
    for (Job& job : workshop.expand(reproducers[groups[g].front()].spec)) {
      workshop.build(job);
      std::optional<Supervisor> supervisor;
      if (job.plan) attempt(job.result, false, [&] { supervisor.emplace(*job.plan); });
      for (const size_t i : groups[g]) {
        const Clock::time_point start = Clock::now();
        Result& result = of_each[i].emplace_back(job.result);
        result.reproducer = reproducers[i].file;
        if (result.verdict == Verdict::Error)
          result.reason = result.reproducer + ": " + result.reason;
        if (supervisor)
          attempt(result, false,
                  [&] { replay_witness(*supervisor, reproducers[i].witness, result); });
        result.seconds = seconds_since(start);
      }
    }
  });
  std::vector<Result> results;
  results.reserve(of_each.size());
  for (const std::vector<Result>& variants : of_each)
    results.push_back(*std::ranges::max_element(variants, {}, gravity));
  return results;
}

std::vector<Result> replay_fuzz_inputs(Workshop& workshop, const std::vector<fs::path>& files,
                                       const Request& spec) {
  std::vector<Result> results;
  for (Job& job : workshop.expand(spec)) {
    workshop.build(job);
    for (const fs::path& file : files) {
      Result& result = results.emplace_back(job.result);
      result.reproducer = file;
      if (!job.plan) continue;
      attempt(result, spec.all_types, [&] {
        Batch batch = expand_input(file, job.plan->contract);
        Supervisor supervisor(*job.plan);
        std::vector<Witness> witnesses;
        if (const auto& layouts = supervisor.setup().layouts) {
          arrange_for_replay(*layouts, batch, [&](const Batch& call) {
            witnesses.push_back(
                {call[0], std::make_shared<const Call>(Call{call.layout, call.pairs()})});
            return true;
          });
        } else {
          for (const Pair pair : batch.pairs()) witnesses.push_back({pair});
        }
        const Tally tally = supervisor.replay(witnesses);
        collect_findings(supervisor, result);
        conclude(supervisor, tally, result);
      });
    }
  }
  return results;
}

}  // namespace modcheck
