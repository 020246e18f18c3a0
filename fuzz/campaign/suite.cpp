#include "fuzz/campaign/suite.h"

#include <set>

#include "fuzz/audit/audit.h"
#include "fuzz/check/check.h"
#include "fuzz/check/fingerprint.h"
#include "fuzz/check/rules.h"
#include "fuzz/corpus/seeds.h"
#include "fuzz/request/identity.h"
#include "targets/function_choice.h"

namespace modcheck {

namespace {

constexpr uint64_t kFuzzRuns = 1000;

CheckOptions options_for(const Entry& entry, CheckOptions options) {
  options.engines = entry.settings.effort.engines;
  options.seconds = entry.settings.effort.seconds;
  options.require_complete = entry.settings.effort.require_complete;
  options.seed += entry.settings.effort.seed;
  options.fuzz_runs = kFuzzRuns;
  return options;
}

bool has_name_of(const Reproducer& reproducer, const Request& spec) {
  return !spec.name.empty() && reproducer.spec.name == spec.name;
}

std::vector<const Reproducer*> reproducers_of(const Suite& suite, const Entry& entry,
                                              const Result& result) {
  std::vector<const Reproducer*> own = reproducers_of(suite, entry.request());
  std::erase_if(own, [&](const Reproducer* reproducer) {
    const Request& spec = reproducer->spec;
    const std::string& function = spec.source.function;
    const bool same_function =
        has_name_of(*reproducer, entry.request()) || function.empty() ||
        (names_function(function, result.function) &&
         spec.source.template_arguments() == entry.request().source.template_arguments());
    return !same_function || name(spec.types.at(0)) != result.type ||
           (spec.divisors.empty() ? "" : spec.divisors[0]) != result.divisor;
  });
  return own;
}

std::vector<Result> check_file(Entry& entry, const CheckOptions& options) {
  const std::string& path = entry.request().source.path;
  std::vector<Result> results;
  Result whole{.target = path, .location = {path}};
  attempt(whole, false, [&] {
    if (entry.table == Place::ShaderTable) {
      results = audit(find_shaders(path), entry.request(), options, &entry.inputs);
    } else {
      entry.inputs.files = {path};
      results = check_rules(read_rules(path), entry.request(), options);
    }
    if (options.shard.count == 1) return;
    const std::string fingerprint = fingerprint_of(entry.request(), entry.inputs);
    for (Result& result : results) result.fingerprint = fingerprint;
  });
  if (!whole.reason.empty()) results.push_back(whole);
  return results;
}

}  // namespace

std::vector<const Reproducer*> reproducers_of(const Suite& suite, const Request& spec) {
  const std::string build = identity({spec}, Option::Level::Build);
  std::vector<const Reproducer*> own;
  for (const Reproducer& reproducer : suite.corpus.reproducers) {
    if (has_name_of(reproducer, spec) || reproducer.build == build) own.push_back(&reproducer);
  }
  return own;
}

std::vector<Witness> witnesses_of(const Suite& suite, const Entry& entry, const Result& result) {
  std::vector<Witness> witnesses;
  for (const Reproducer* reproducer : reproducers_of(suite, entry, result))
    witnesses.push_back(reproducer->witness);
  return witnesses;
}

void check_entries(Suite& suite, Workshop& workshop, const CheckOptions& common,
                   const std::function<void(const Entry&, Job&)>& on_checked) {
  std::vector<Entry*> open;
  for (Entry& entry : suite.entries) {
    if (entry.jobs.empty()) open.push_back(&entry);
  }
  in_parallel(open.size(), common.jobs, [&](size_t i) {
    Entry& entry = *open[i];
    if (entry.table == Place::TargetTable) {
      entry.jobs = workshop.expand(entry.request());
      return;
    }
    for (Result& result : check_file(entry, options_for(entry, common)))
      entry.jobs.push_back({std::move(result)});
  });

  std::vector<std::pair<const Entry*, Job*>> work;
  for (Entry* entry : open) {
    for (Job& job : entry->jobs) {
      if (entry->table == Place::TargetTable) work.emplace_back(entry, &job);
    }
  }
  in_parallel(work.size(), common.jobs, [&](size_t i) {
    const auto [entry, job] = work[i];
    CheckOptions options = options_for(*entry, common);
    attempt(job->result, false, [&] {
      const Seeds seeds = read_seeds(seed_file(suite.corpus_folder, job->result));
      options.fuzz_seeds.assign(seeds.begin(), seeds.end());
    });
    workshop.build(*job);
    check_job(workshop, *job, options, witnesses_of(suite, *entry, job->result));
    on_checked(*entry, *job);
  });
  for (Entry* entry : open) {
    std::vector<Job*> jobs;
    jobs.reserve(entry->jobs.size());
    for (Job& job : entry->jobs) jobs.push_back(&job);
    require_some_type(jobs);
  }
}

std::vector<Result> results_of(const Suite& suite, Workshop& workshop, unsigned threads) {
  std::vector<Result> results;
  std::set<const Reproducer*> replayed;
  for (const Entry& entry : suite.entries) {
    for (const Job& job : entry.jobs) {
      results.push_back(job.result);
      if (entry.table != Place::TargetTable || job.result.verdict == Verdict::Unsupported) continue;
      // Where the target does not build, one error says so for all its reproducers.
      const std::vector<const Reproducer*> own = job.result.verdict == Verdict::Error
                                                     ? reproducers_of(suite, entry.request())
                                                     : reproducers_of(suite, entry, job.result);
      replayed.insert(own.begin(), own.end());
    }
  }
  std::vector<Reproducer> others;
  for (const Reproducer& reproducer : suite.corpus.reproducers) {
    if (!suite.is_partial && !replayed.contains(&reproducer)) others.push_back(reproducer);
  }
  std::ranges::move(replay(workshop, others, threads), std::back_inserter(results));
  std::ranges::copy(suite.corpus.damaged, std::back_inserter(results));
  return results;
}

}  // namespace modcheck
