// The commands that give verdicts on what the command line names.

#include "fuzz/audit/audit.h"
#include "fuzz/check/check.h"
#include "fuzz/check/rules.h"
#include "fuzz/corpus/replay.h"
#include "fuzz/standalone/bundle.h"
#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/publish.h"
#include "tools/cli/requests.h"
#include "tools/report/progress_bar.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

/// A failure to save is an error beside the findings, and never in place of them.
void save_findings(std::vector<Result>& results, const fs::path& folder) {
  Result saving{.target = folder};
  attempt(saving, false, [&] {
    for (Result& result : results) {
      for (Finding& finding : result.findings)
        finding.saved = save_reproducer(make_reproducer(result, finding), folder);
    }
  });
  if (!saving.reason.empty()) results.push_back(saving);
}

}  // namespace

int run_check(const Arguments& arguments) {
  std::vector<Result> results;
  {
    ProgressBar bar;
    CheckOptions options = options_of(arguments);
    options.on_progress = [&](const Progress& progress) { bar.show(progress); };
    results = check(requests_of(arguments, arguments.operands), options);
  }
  if (arguments.has("save")) save_findings(results, arguments.text("save"));
  save_shard_report(arguments, arguments.text("save"), results);
  return publish(arguments, results);
}

int run_rule(const Arguments& arguments) {
  std::vector<SourceLine> rules;
  for (const auto* words : {&arguments.operands, &arguments.trailing}) {
    for (const std::string& word : *words) {
      std::error_code too_long;
      const bool is_file =
          fs::exists(word, too_long) || word.find_first_of("=(") == std::string::npos;
      if (is_file) {
        rules.append_range(read_rules(word));
      } else {
        rules.push_back({word, "rule"});
      }
    }
  }
  if (rules.empty())
    throw InputError("give a rule, such as 'x // 2 * 2 + x % 2 == x', or a file of rules");
  return publish(arguments, check_rules(rules, common_request(arguments), options_of(arguments)));
}

int run_audit(const Arguments& arguments) {
  std::vector<std::string> shaders;
  for (const std::string& operand : arguments.operands)
    std::ranges::copy(find_shaders(operand), std::back_inserter(shaders));
  return publish(arguments, audit(shaders, common_request(arguments), options_of(arguments)));
}

int run_repro(const Arguments& arguments) {
  const bool has_target = arguments.has("target") || arguments.has("cxx");
  std::vector<fs::path> files;
  for (const std::string& operand : arguments.operands) {
    const std::vector<fs::path> found = !fs::is_directory(operand) ? std::vector<fs::path>{operand}
                                        : has_target               ? files_under(operand)
                                                                   : find_reproducers(operand);
    std::ranges::copy(found, std::back_inserter(files));
  }
  if (files.empty())
    throw Unavailable("there is nothing to replay in " + arguments.operands.front());
  Workshop workshop;
  if (has_target) {
    std::vector<Result> results;
    for (const Request& request : requests_of(arguments, arguments.words("target")))
      std::ranges::move(replay_fuzz_inputs(workshop, files, request), std::back_inserter(results));
    return publish(arguments, results);
  }
  reject_target_options(arguments, "a reproducer names its own target and contract");
  LoadedCorpus corpus = load_reproducers(files);
  for (Reproducer& reproducer : corpus.reproducers)
    reproducer.spec.source.python = arguments.text("python");
  std::vector<Result> results = replay(workshop, corpus.reproducers, options_of(arguments).jobs);
  std::ranges::copy(corpus.damaged, std::back_inserter(results));
  return publish(arguments, results);
}

int run_harness(const Arguments& arguments) {
  Workshop workshop;
  std::vector<Plan> plans;
  for (Job& job :
       workshop.expand(requests_of(arguments, arguments.operands), options_of(arguments).jobs)) {
    workshop.build(job);
    if (!job.plan) return publish(arguments, {job.result});
    const Contract& first = (plans.empty() ? *job.plan : plans.front()).contract;
    if (job.plan->contract.type != first.type || job.plan->contract.divisor != first.divisor) {
      throw InputError(
          "the targets of one libFuzzer binary share each batch, so they need one type and one "
          "divisor");
    }
    plans.push_back(*job.plan);
  }
  write_bundle(plans, arguments.text("out"));
  return kPassed;
}

int run_pack(const Arguments& arguments) {
  const std::vector<Request> requests = requests_of(arguments, arguments.operands);
  if (requests.size() != 1) throw InputError("a pack is made of one source");
  if (!lower_case(arguments.text("out")).ends_with(".pack"))
    throw InputError("--out must end in .pack");
  Workshop workshop;
  std::vector<BuiltTarget> targets;
  std::vector<Job> jobs = workshop.expand(requests[0]);
  for (Job& job : jobs) {
    if (!job.failed())
      attempt(job.result, job.spec().all_types,
              [&] { targets.push_back(workshop.build_target(job)); });
    if (job.failed() && job.result.verdict != Verdict::Unsupported)
      return publish(arguments, {job.result});
  }
  if (targets.empty()) return publish(arguments, {jobs.front().result});
  write_pack(std::move(targets), arguments.text("out"));
  return kPassed;
}

}  // namespace modcheck
