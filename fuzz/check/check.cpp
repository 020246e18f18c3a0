#include "fuzz/check/check.h"

#include <fmt/format.h>

#include "fuzz/check/findings.h"
#include "fuzz/check/fingerprint.h"
#include "fuzz/check/target_check.h"
#include "targets/catalog/catalog.h"

namespace modcheck {
namespace {

std::string remedy_for(const Plan& plan) {
  const Contract& contract = plan.contract;
  const std::optional<Language> language = plan.target.language;
  if (!language || why_not_emitted(contract.op, contract.type, *language)) return {};
  return fmt::format("modcheck emit --op {} --type {} --lang {}", name(contract.op),
                     name(contract.type), name(*language));
}

/// A witness of one target that also breaks another refutes that one too.
void share_witnesses(const std::vector<Job*>& group) {
  std::vector<Witness> witnesses;
  for (const Job* job : group) {
    for (const Finding& finding : job->result.findings)
      witnesses.push_back({finding.failure.value().pair, finding.failure->call});
  }
  if (witnesses.empty()) return;
  std::vector<std::unique_ptr<Supervisor>> supervisors;
  for (Job* job : group) {
    Supervisor& supervisor =
        *supervisors.emplace_back(std::make_unique<Supervisor>(job->plan.value()));
    if (job->result.verdict == Verdict::Refuted) continue;
    supervisor.replay(witnesses);
    add_findings(supervisor, job->result);
  }
  // One target at a time, since two on one device may have to take turns.
  for (const auto& supervisor : supervisors) {
    const Plan& plan = supervisor->plan();
    for (Job* job : group) {
      for (Finding& finding : job->result.findings) {
        finding.side_by_side.push_back(
            {plan.target.name,
             describe_outcome(
                 plan, supervisor->observe(finding.failure.value().pair, finding.failure->call))});
      }
    }
  }
}

}  // namespace

void check_job(Workshop& workshop, Job& job, const CheckOptions& options,
               const std::vector<Witness>& first) {
  const Clock::time_point start = Clock::now();
  workshop.build(job);
  if (job.plan) {
    attempt(job.result, job.spec().all_types, [&] {
      // Before the check, during which the files may change.
      if (options.shard.count > 1)
        job.result.fingerprint = fingerprint_of(job.spec(), job.plan->target.dependencies);
      check_plan(*job.plan, options, first, job.result);
    });
    if (job.result.verdict == Verdict::Refuted) job.result.remedy = remedy_for(*job.plan);
  }
  job.result.seconds = seconds_since(start);
}

void require_some_type(const std::vector<Job*>& jobs) {
  const auto lacks_type = [](const Job* job) {
    return job->result.verdict == Verdict::Unsupported;
  };
  if (jobs.empty() || !std::ranges::all_of(jobs, lacks_type)) return;
  Result& first = jobs.front()->result;
  first.verdict = Verdict::Inconclusive;
  first.reason = "it takes none of the types: " + first.reason;
}

std::vector<Result> check(const std::vector<Request>& specs, const CheckOptions& options) {
  Workshop workshop;
  std::vector<Job> jobs = workshop.expand(specs, options.jobs);
  CheckOptions each = options;
  each.jobs = std::max<size_t>(1, options.jobs / jobs.size());
  in_parallel(jobs.size(), options.jobs, [&](size_t i) { check_job(workshop, jobs[i], each); });

  std::map<SourceRequest, std::vector<Job*>> by_source;
  for (Job& job : jobs) by_source[job.spec().source].push_back(&job);
  // The exit code already tells of a lone target.
  for (const auto& entry : by_source) {
    if (by_source.size() > 1) require_some_type(entry.second);
  }

  std::map<std::pair<std::string, std::string>, std::vector<Job*>> groups;
  for (Job& job : jobs) {
    if (job.plan && job.result.verdict <= Verdict::Refuted)
      groups[{job.result.type, job.result.divisor}].push_back(&job);
  }
  for (const auto& entry : groups) {
    if (entry.second.size() > 1 && !interrupted) share_witnesses(entry.second);
  }
  std::vector<Result> results;
  results.reserve(jobs.size());
  for (Job& job : jobs) results.push_back(std::move(job.result));
  return results;
}

}  // namespace modcheck
