// The commands that work on a manifest and a corpus.
#include <fmt/format.h>

#include <map>
#include <random>

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/shards.h"
#include "fuzz/corpus/seeds.h"
#include "oracle/errors.h"
#include "oracle/files.h"
#include "tools/cli/commands.h"
#include "tools/cli/publish.h"
#include "tools/cli/requests.h"
#include "tools/export/onnx_tests.h"
#include "tools/manifest/gate.h"
#include "tools/manifest/manifest.h"
#include "tools/manifest/starter.h"
#include "tools/report/escaping.h"
#include "tools/report/json_report.h"
#include "tools/report/progress_bar.h"
#include "tools/report/text_report.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

constexpr double kDefaultCampaignSeconds = 60;
constexpr auto kManifestDecides = "the manifest states its targets' options";

std::optional<fs::path> manifest_of(const Arguments& arguments) {
  return arguments.has("manifest") ? arguments.text("manifest") : find_manifest();
}

Suite with_corpus(Suite suite, const Arguments& arguments) {
  // A campaign makes its corpus. For any other command, a mistyped folder would replay nothing.
  if (arguments.command != Place::Fuzz && arguments.has("corpus") &&
      !fs::is_directory(arguments.text("corpus")))
    throw InputError(fmt::format("--corpus: there is no folder {}", arguments.text("corpus")));
  if (arguments.has("corpus")) suite.corpus_folder = arguments.text("corpus");
  for (Entry& entry : suite.entries) {
    if (arguments.has("python")) entry.settings.request.source.python = arguments.text("python");
  }
  suite.corpus = load_reproducers(find_reproducers(suite.corpus_folder));
  for (Reproducer& reproducer : suite.corpus.reproducers)
    reproducer.spec.source.python = arguments.text("python");
  return suite;
}

Suite whole_manifest(const Arguments& arguments) {
  const std::optional<fs::path> file = manifest_of(arguments);
  if (!file)
    throw InputError(
        fmt::format("there is no {} here or above: `modcheck init` writes one", kManifestName));
  return read_manifest(*file);
}

/// Each operand is the name of one of the manifest's targets, or else a file.
Suite chosen_targets(const Arguments& arguments) {
  const std::optional<fs::path> file = manifest_of(arguments);
  const Suite manifest = file ? read_manifest(*file) : Suite{.corpus_folder = "corpus"};
  Suite suite{.corpus_folder = manifest.corpus_folder, .is_partial = true};
  std::vector<std::string> paths;
  for (const std::string& operand : arguments.operands) {
    const auto named = std::ranges::find(manifest.entries, operand,
                                         [](const Entry& entry) { return entry.request().name; });
    if (named == manifest.entries.end()) {
      paths.push_back(operand);
    } else {
      suite.entries.push_back(*named);
    }
  }
  if (paths.empty() && !arguments.has("cxx")) {
    reject_target_options(arguments, kManifestDecides);
    return suite;
  }
  for (const Request& spec : requests_of(arguments, paths))
    suite.entries.push_back({.settings = {spec}});
  return suite;
}

std::optional<fs::path> cache_folder(const Arguments& arguments) {
  if (arguments.has("no-cache")) return std::nullopt;
  if (arguments.has("cache")) return arguments.text("cache");
  if (const char* base = std::getenv("XDG_CACHE_HOME"); base != nullptr && *base == '/')
    return fs::path(base) / "modcheck";
  const char* home = std::getenv("HOME");
  return home == nullptr ? std::nullopt : std::optional(fs::path(home) / ".cache/modcheck");
}

/// By the name of a shard's reproducer, its copy.
using Copies = std::map<fs::path, fs::path>;

/// Copies one file of a shard's folder to where it belongs, or returns the results in it.
std::vector<Result> merge_file(const fs::path& file, const fs::path& folder, const fs::path& into,
                               Copies& copies) {
  if (is_reproducer(file)) {
    copies[file.filename()] = save_reproducer(read_reproducer(file), into);
  } else if (file.extension() == ".seeds") {
    update_seeds(into / file.lexically_relative(folder), {}, read_seeds(file));
  } else if (file == folder || (file.extension() == ".json" && file.filename() != kMergedReport)) {
    const std::string text = read_file(file);
    try {
      return read_json_report(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }
  }
  return {};
}

}  // namespace

int run_init(const Arguments& arguments) {
  std::vector<Workflow> workflows;
  if (arguments.has("ci")) workflows.push_back(starter_workflow(arguments.text("ci")));
  const bool has_targets = !arguments.operands.empty() || arguments.has("cxx");
  if (!has_targets) reject_target_options(arguments, "name the files that it is for");
  const auto require_new = [](const fs::path& file) {
    if (fs::exists(file))
      throw InputError(file.string() + " is there already: edit it, or delete it first");
  };
  for (const Workflow& workflow : workflows) require_new(workflow.file);
  if (workflows.empty() || has_targets || !fs::exists(kManifestName)) {
    require_new(kManifestName);
    const std::vector<Request> specs = has_targets
                                           ? requests_of(arguments, arguments.operands)
                                           : discover_targets(".", options_of(arguments).jobs);
    for (const Job& job : has_targets ? Workshop().expand(specs, 1) : std::vector<Job>{}) {
      if (job.failed()) throw InputError(job.result.reason);
    }
    const std::vector<Settings> targets = with_requirements(specs, options_of(arguments).jobs);
    write_file(kManifestName, starter_manifest(targets));
    print(fmt::format("wrote {} with {} target{}: {}, then run `modcheck gate`\n", kManifestName,
                      targets.size(), targets.size() == 1 ? "" : "s",
                      targets.empty() ? "add yours" : "check each one's op"));
  }
  for (const Workflow& workflow : workflows) {
    write_file(workflow.file, workflow.text);
    print(
        fmt::format("wrote {}: its first lines say what is left to do\n", workflow.file.string()));
  }
  return kPassed;
}

int run_gate(const Arguments& arguments) {
  std::vector<Result> results;
  {
    ProgressBar bar;
    CheckOptions options = options_of(arguments);
    options.on_progress = [&](const Progress& progress) { bar.show(progress); };
    results = run_gate(with_corpus(whole_manifest(arguments), arguments), options,
                       cache_folder(arguments));
  }
  return publish(arguments, results);
}

int run_fuzz(const Arguments& arguments) {
  const bool is_whole = arguments.operands.empty() && !arguments.has("cxx");
  if (is_whole) reject_target_options(arguments, kManifestDecides);
  const Suite suite =
      with_corpus(is_whole ? whole_manifest(arguments) : chosen_targets(arguments), arguments);
  CampaignOptions options{.check = options_of(arguments)};
  options.seconds =
      arguments.has("time") ? parse_duration(arguments.text("time")) : kDefaultCampaignSeconds;
  // Each night should try new inputs.
  if (!arguments.has("seed")) options.check.seed = std::random_device()();
  std::vector<Result> results;
  {
    ProgressBar bar(ProgressBar::InLogs::EveryMinute);
    options.on_status = [&](const CampaignStatus& status) {
      bar.show(status.done,
               fmt::format("{} pairs  {} findings  {} new inputs  {}", grouped(status.pairs),
                           status.findings, status.new_inputs, status.target));
    };
    results = run_campaign(suite, options);
  }
  save_shard_report(arguments, suite.corpus_folder, results);
  return publish(arguments, results);
}

int run_export(const Arguments& arguments) {
  const std::optional<fs::path> manifest = manifest_of(arguments);
  const Suite suite = with_corpus(
      manifest ? read_manifest(*manifest) : Suite{.corpus_folder = "corpus"}, arguments);
  if (!suite.corpus.damaged.empty()) return publish(arguments, suite.corpus.damaged);
  Request wanted = common_request(arguments);
  if (wanted.types.empty()) std::ranges::copy(all_of<Type>(), std::back_inserter(wanted.types));
  std::vector operations{Operation::FloorMod, Operation::TruncMod, Operation::TruncDiv};
  if (arguments.has("op")) operations = {wanted.contract.op};
  const size_t count =
      export_onnx_tests(arguments.text("onnx"), operations, wanted.types, suite.corpus.reproducers);
  if (count == 0)
    throw InputError("ONNX has truncmod at every type, and floormod and truncdiv on integers");
  print(fmt::format("wrote {} tests under {}\n", count, printable(arguments.text("onnx"))));
  return kPassed;
}

int run_merge(const Arguments& arguments) {
  std::vector<Result> parts;
  std::vector<Result> errors;
  Copies copies;
  for (const fs::path folder : arguments.operands) {
    // The folder of a shard that never ran is not there, and the report names that shard.
    if (!fs::exists(folder))
      fmt::print(stderr, "modcheck: there is no {}\n", printable(folder.string()));
    for (const fs::path& file :
         fs::is_regular_file(folder) ? std::vector{folder} : files_under(folder)) {
      Result reading{.target = file, .location = {file}};
      attempt(reading, false, [&] {
        std::ranges::move(merge_file(file, folder, arguments.text("into"), copies),
                          std::back_inserter(parts));
      });
      if (!reading.reason.empty()) errors.push_back(reading);
    }
  }
  if (parts.empty() && errors.empty()) {
    throw Unavailable(
        "the corpora are joined, but no shard left a report: `fuzz --shard` and `check --shard "
        "--save` write one");
  }
  // Only shards tell how many parts there should be.
  const bool has_whole_report =
      std::ranges::any_of(parts, [](const Result& part) { return part.shard.count == 1; });
  for (const std::string& operand : arguments.operands) {
    if (has_whole_report && !fs::exists(operand))
      errors.push_back({.target = operand, .reason = "there is no such report or folder"});
  }
  std::vector<Result> results = merge_results(parts);
  for (Result& result : results) {
    for (Finding& finding : result.findings) {
      const fs::path name = fs::path(finding.saved).filename();
      finding.saved = name.empty() ? "" : copies[name].string();
    }
  }
  std::ranges::copy(errors, std::back_inserter(results));
  write_file(fs::path(arguments.text("into")) / "reports" / kMergedReport, json_report(results),
             Durability::OnDisk);
  return publish(arguments, results);
}

}  // namespace modcheck
