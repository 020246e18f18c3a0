#include "tools/manifest/result_cache.h"

#include <fmt/format.h>

#include <boost/algorithm/string/split.hpp>
#include <nlohmann/json.hpp>

#include "fuzz/audit/audit.h"
#include "fuzz/check/versions.h"
#include "fuzz/corpus/seeds.h"
#include "fuzz/request/identity.h"
#include "fuzz/worker/worker_process.h"
#include "oracle/digest.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/spirv/shader_file.h"
#include "targets/run/backend.h"
#include "targets/run/cpu/native_runner.h"
#include "tools/report/json_report.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

/// A toolchain that is installed later is in no list of dependencies, and yet takes over.
std::string toolchains_on_path() {
  const char* const path = std::getenv("PATH");
  Words folders;
  boost::split(folders, std::string(path == nullptr ? "" : path), [](char c) { return c == ':'; });
  folders.insert(folders.end(), {"/usr/local/cuda/bin", "/opt/rocm/bin"});
  std::string found;
  for (const fs::path folder : folders) {
    for (const char* program : {"nvcc", "hipcc"}) {
      std::error_code missing;
      found += fs::canonical(folder / program, missing);
    }
  }
  return found;
}

/// False where another run of the same tree might say something else.
bool is_repeatable(const Result& result) {
  if (result.verdict == Verdict::Error || result.verdict == Verdict::Inconclusive) return false;
  if (result.verdict == Verdict::Tested && result.cut_short) return false;
  return std::ranges::count(result.findings, Kind::Hang, &Finding::kind) == 0;
}

}  // namespace

ResultCache::ResultCache(fs::path folder, const Suite& suite, const CheckOptions& options)
    : folder_(std::move(folder)), suite_(suite) {
  tools_ = fmt::format("{}\n{}\n{} {}\n{}{}", assignments(tool_versions()),
                       json_devices(native_devices()), options.seed, options.maps_plane,
                       compiler_environment(true), toolchains_on_path());
  for (const char* program : {"modcheck", "modcheck-worker", "modcheck-clang.so"})
    tools_ += file_digest(beside_executable(program));
}

fs::path ResultCache::file_of(const Entry& entry) const {
  // Results name files as they are seen from the current folder.
  return folder_ / digest(fmt::format("{}\n{}\n{}", fs::current_path().string(), name(entry.table),
                                      identity(entry.settings, Option::Level::Run)));
}

std::string ResultCache::state_of(const Entry& entry, const Dependencies& inputs,
                                  bool uses_devices) {
  const Request& request = entry.request();
  std::string state = tools_ + files_.state_of(inputs);
  for (const Reproducer* reproducer : reproducers_of(suite_, request))
    state += files_.contents(reproducer->file);
  for (const fs::path& file : files_under(seed_folder(suite_.corpus_folder, request)))
    state += file.string() + files_.contents(file);
  if (entry.table == Place::ShaderTable) state += join(find_shaders(request.source.path), "\n");
  if (uses_devices && devices_.empty()) {
    devices_ = json_devices(WorkerProcess().ask({.verb = Command::Verb::ListDevices}).devices) +
               shader_compiler_version();
  }
  return digest(uses_devices ? state + devices_ : state);
}

std::vector<Job> ResultCache::find(const Entry& entry) {
  try {
    const nlohmann::json stored = nlohmann::json::parse(read_file(file_of(entry)));
    const Dependencies inputs{stored.at("inputs"), stored.at("folders")};
    if (stored.at("state") != state_of(entry, inputs, stored.at("devices"))) return {};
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
  Dependencies inputs = entry.inputs;
  bool uses_devices = entry.table == Place::ShaderTable;
  for (const Job& job : entry.jobs) {
    if (!is_repeatable(results.emplace_back(job.result))) return;
    if (!job.plan) continue;
    const Target& target = job.plan->target;
    inputs.add(target.dependencies);
    uses_devices = uses_devices || target.on_gpu || !target.subject ||
                   !backend_named(target.subject->backend).is_native();
  }
  if (!inputs.is_complete || inputs.files.empty()) return;
  const auto is_missing = [&](const std::string& file) { return files_.contents(file).empty(); };
  if (std::ranges::any_of(inputs.files, is_missing) || FileStates::probes_for_files(inputs)) return;
  const std::string state = state_of(entry, inputs, uses_devices);
  if (fs::create_directories(folder_)) fs::permissions(folder_, fs::perms::owner_all);
  write_file(file_of(entry), nlohmann::json{{"state", state},
                                            {"inputs", inputs.files},
                                            {"folders", inputs.search_folders},
                                            {"devices", uses_devices},
                                            {"report", json_report(results)}}
                                 .dump());
} catch (const std::exception&) {
  return;
}

}  // namespace modcheck
