#include "tools/manifest/result_cache.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "fuzz/audit/audit.h"
#include "fuzz/check/versions.h"
#include "fuzz/corpus/seeds.h"
#include "fuzz/corpus/spec_file.h"
#include "fuzz/corpus/toml_table.h"
#include "fuzz/worker/worker_process.h"
#include "oracle/digest.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/cpu/native_runner.h"
#include "targets/spirv/shader_file.h"
#include "tools/report/json_report.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

/// The folders in which a new file could be found in place of one of the inputs.
std::set<fs::path> search_folders(const Request& spec, const std::vector<std::string>& inputs) {
  std::set<fs::path> folders;
  with_paths_moved(spec.source.flags, [&](const std::string& path, bool) {
    return folders.emplace(path).first->string();
  });
  for (const std::string& input : inputs) {
    if (!is_installed(input)) folders.insert(fs::path(input).parent_path());
  }
  return folders;
}

/// Libraries are black boxes, a response file hides flags, and `__has_include` depends on files
/// that are not there.
bool has_unseen_inputs(const Request& spec, const std::vector<std::string>& inputs) {
  const auto is_opaque = [](const std::string& flag) {
    return flag.starts_with("-l") || flag.starts_with("-Wl,") || flag.starts_with('@') ||
           is_library(flag) ||
           fs::is_regular_file(flag.substr(flag.rfind('=') + 1,
                                           flag.find('=') == std::string::npos ? 0 : flag.size()));
  };
  return std::ranges::any_of(spec.source.flags, is_opaque) ||
         std::ranges::any_of(inputs, [](const std::string& input) {
           return !is_installed(input) &&
                  read_file(input).find("__has_include") != std::string::npos;
         });
}

}  // namespace

ResultCache::ResultCache(fs::path folder, const Suite& suite, const CheckOptions& options)
    : folder_(std::move(folder)), suite_(suite) {
  tools_ = fmt::format("{}\n{}\n{} {}\n", assignments(tool_versions()),
                       json_devices(native_devices()), options.seed, options.maps_plane);
  for (const char* program : {"modcheck", "modcheck-worker"})
    tools_ += contents(beside_executable(program));
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CUDA_PATH"}) {
    if (const char* value = std::getenv(variable))
      tools_ += fmt::format("\n{}={}", variable, value);
  }
}

const std::string& ResultCache::contents(const std::string& path) {
  const auto [place, is_new] = contents_.try_emplace(path);
  std::error_code missing;
  if (is_new && fs::is_regular_file(path, missing)) place->second = digest(read_file(path));
  return place->second;
}

std::string ResultCache::settings_of(const Entry& entry) const {
  const CheckOptions& options = entry.options;
  std::string text =
      fmt::format("{}\n{} {} {} {} {}\n{}", fs::current_path().string(),
                  static_cast<int>(entry.form), entry.spec.all_types, options.require_complete,
                  options.seconds.value_or(0), options.seed, write_spec(entry.spec, "."));
  for (const Engine engine : options.engines) text += name(engine);
  for (const std::optional<Type> type : entry.rule_types) text += type ? name(*type) : "int";
  for (const KnownFinding& known : entry.spec.contract.known) {
    text += toml_line(name(known.kind), std::vector{known.where, known.reason});
  }
  return text;
}

fs::path ResultCache::file_of(const Entry& entry) const {
  return folder_ / digest(settings_of(entry));
}

std::string ResultCache::state_of(const Entry& entry, const std::vector<std::string>& inputs,
                                  bool uses_devices) {
  std::string state = tools_;
  const std::set<fs::path> folders = search_folders(entry.spec, inputs);
  for (const fs::path input : inputs) {
    state += contents(input) + "\n";
    // `#include <a/b.h>` may come to find another `a/b.h`.
    fs::path tail;
    for (fs::path head = input; head.has_relative_path(); head = head.parent_path()) {
      tail = tail.empty() ? head.filename() : head.filename() / tail;
      for (const fs::path& folder : folders) state += contents(folder / tail);
    }
  }
  for (const Reproducer* reproducer : reproducers_of(suite_, entry.spec))
    state += contents(reproducer->file);
  for (const fs::path& file : files_under(seed_folder(suite_.corpus_folder, entry.spec)))
    state += file.string() + contents(file);
  if (entry.form == Entry::Form::Shaders) state += join(find_shaders(entry.spec.source.path), "\n");
  if (uses_devices && devices_.empty()) {
    devices_ = json_devices(WorkerProcess().ask({.verb = Command::Verb::ListDevices}).devices) +
               shader_compiler_version();
  }
  return digest(uses_devices ? state + devices_ : state);
}

std::vector<Job> ResultCache::find(const Entry& entry) {
  try {
    const nlohmann::json stored = nlohmann::json::parse(read_file(file_of(entry)));
    if (stored.at("state") != state_of(entry, stored.at("inputs"), stored.at("devices"))) return {};
    std::vector<Job> jobs;
    for (Result& result : read_json_report(stored.at("report").get<std::string>())) {
      result.cached = true;
      jobs.push_back({std::move(result)});
    }
    return jobs;
  } catch (const std::exception&) {
    return {};
  }
}

void ResultCache::store(const Entry& entry) try {
  std::vector<Result> results;
  std::set<std::string> read = entry.inputs.files;
  bool uses_devices = entry.form == Entry::Form::Shaders;

  for (const Job& job : entry.jobs) {
    const Verdict verdict = results.emplace_back(job.result).verdict;
    if (verdict == Verdict::Error || verdict == Verdict::Inconclusive) return;
    if (!job.plan) continue;
    const Target& target = job.plan->target;
    if (!target.dependencies.is_complete) return;
    read.insert(target.dependencies.files.begin(), target.dependencies.files.end());
    uses_devices =
        uses_devices || target.on_gpu || !target.subject || target.subject->backend != "cpu";
  }
  const std::vector inputs(read.begin(), read.end());
  const auto changed_meanwhile = [&](const std::string& input) {
    return fs::last_write_time(input) >= start_;
  };
  if (inputs.empty() || has_unseen_inputs(entry.spec, inputs)) return;
  const std::string state = state_of(entry, inputs, uses_devices);
  if (std::ranges::any_of(inputs, changed_meanwhile)) return;
  if (fs::create_directories(folder_)) fs::permissions(folder_, fs::perms::owner_all);
  write_file(file_of(entry), nlohmann::json{{"state", state},
                                            {"inputs", inputs},
                                            {"devices", uses_devices},
                                            {"report", json_report(results)}}
                                 .dump());
} catch (const std::exception&) {
  return;
}

}  // namespace modcheck
