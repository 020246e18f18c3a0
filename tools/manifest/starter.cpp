#include "tools/manifest/starter.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "fuzz/check/check.h"
#include "fuzz/request/request_file.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/spirv/shader_file.h"
#include "targets/routine/source_excerpts.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

constexpr char kGitHub[] = {
#embed "tools/templates/github.yml"
    , 0};
constexpr char kGitLab[] = {
#embed "tools/templates/gitlab.yml"
    , 0};

constexpr size_t kMostFiles = 100;
constexpr uintmax_t kLargestFile = 1 << 20;

constexpr auto kExample = R"(
# [[target]]
# name = "floormod"
# source = "src/math.hpp"
# fn = "floormod"
# op = "floormod"
# type = "i32,i64"
# flags = ["-Iinclude"]
# require = "complete"
)";

std::optional<Operation> operation_in(std::string_view text) {
  const std::string plain = replace_all(lower_case(text), "_", "");
  const auto has = [&](std::string_view word) { return plain.contains(word); };
  for (const Operation op : all_of<Operation>()) {
    if (has(name(op))) return op;
  }
  if (has("pymod") || has("pythonmod") || has("modfloor")) return Operation::FloorMod;
  if (has("divfloor") || has("dividefloor")) return Operation::FloorDiv;
  if (has("divceil") || has("divideceil")) return Operation::CeilDiv;
  return plain == "mod" ? std::optional(Operation::FloorMod) : std::nullopt;
}

std::vector<std::string> promising_files(const fs::path& folder) {
  std::vector<std::string> files;
  for (auto entry =
           fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied);
       entry != fs::end(entry); ++entry) {
    const fs::path& path = entry->path();
    std::error_code unreadable;
    if (path.filename().string().starts_with('.') ||
        fs::exists(path / "CMakeCache.txt", unreadable)) {
      entry.disable_recursion_pending();
    } else if (is_source_file(path) && !is_shader_file(path) && !is_library(path) &&
               path.extension() != ".py" && path.extension() != ".pack" &&
               entry->is_regular_file() && entry->file_size() < kLargestFile &&
               (operation_in(path.stem().string()) || operation_in(read_file(path)))) {
      files.push_back(display_path(path));
    }
  }
  std::ranges::sort(files);
  files.resize(std::min(files.size(), kMostFiles));
  return files;
}

bool needs_no_options(const Source& source, const Function& kernel, Operation op,
                      const fs::path& scratch) {
  if (!kernel.usual_type) return false;
  Result outcome;
  attempt(outcome, false, [&] {
    source.build(kernel, {.op = op, .type = *kernel.usual_type}, scratch / "kernel");
  });
  return outcome.reason.empty();
}

std::vector<Request> targets_in(const std::string& file, const fs::path& scratch) {
  const std::unique_ptr<Source> source = open_source({.path = file}, scratch);
  std::map<std::string, Request> by_name;
  for (const Function& function : source->functions()) {
    std::optional<Operation> op = operation_in(function.name);
    if (!op && source->functions().size() == 1) op = operation_in(fs::path(file).stem().string());
    if (!op || function.shape == Function::Shape::Other) continue;
    const bool is_kernel = function.shape == Function::Shape::Kernel;
    if (is_kernel && !needs_no_options(*source, function, *op, scratch)) continue;
    const std::optional<Type> own_type = is_kernel ? function.usual_type : function.type;
    Request& spec =
        by_name
            .try_emplace(function.name, Request{.source = {.path = file, .function = function.name},
                                                .contract = {.op = *op}})
            .first->second;
    for (const Type type : own_type ? std::vector{*own_type} : std::vector{Type::I32, Type::I64}) {
      if (exists_at(*op, type) && !std::ranges::contains(spec.types, type))
        spec.types.push_back(type);
    }
  }
  std::vector<Request> specs;
  for (const auto& entry : by_name) {
    if (!entry.second.types.empty()) specs.push_back(entry.second);
  }
  return specs;
}

/// A target that fails today counts if it can be expected to have a proof once it is fixed.
bool can_be_complete(const Job& job) {
  if (job.result.verdict != Verdict::Refuted) return job.result.verdict <= Verdict::Exhausted;
  const std::optional<Formula>& formula = job.plan.value().target.formula;
  return formula && !formula->has_floats();
}

/// The request at the types that can be proved or exhausted, and at the others.
std::vector<Settings> split_by_proof(Workshop& workshop, const Request& request, unsigned threads) {
  // A longer sweep would not suit a merge gate.
  constexpr double kSweepSeconds = 60;
  constexpr uint64_t kFuzzRuns = 100;
  std::set<Type> complete;
  std::set<Type> open;
  for (Job& job : workshop.expand(request)) {
    check_job(workshop, job,
              {.require_complete = true,
               .jobs = threads,
               .fuzz_runs = kFuzzRuns,
               .sweep_deadline = after(kSweepSeconds)});
    if (job.result.verdict != Verdict::Unsupported)
      (can_be_complete(job) ? complete : open)
          .insert(job.spec().types.begin(), job.spec().types.end());
  }
  for (const Type type : open) complete.erase(type);
  if (complete.empty() || open.empty()) return {{request, {.require_complete = !complete.empty()}}};
  std::vector<Settings> parts;
  for (const std::set<Type>* types : {&complete, &open}) {
    parts.push_back({request, {.require_complete = types == &complete}});
    parts.back().request.all_types = false;
    parts.back().request.types.assign(types->begin(), types->end());
  }
  return parts;
}

}  // namespace

std::vector<Request> discover_targets(const fs::path& folder, unsigned threads) {
  const std::vector<std::string> files = promising_files(folder);
  std::vector<std::vector<Request>> found(files.size());
  ScratchFolder scratch;
  in_parallel(files.size(), threads, [&](size_t i) {
    // A file that needs flags to compile is left for the user to add.
    Result ignored;
    attempt(ignored, false, [&] { found[i] = targets_in(files[i], scratch.subfolder()); });
  });
  std::vector<Request> specs;
  for (const std::vector<Request>& group : found)
    std::ranges::copy(group, std::back_inserter(specs));
  return specs;
}

std::vector<Settings> with_requirements(const std::vector<Request>& requests, unsigned threads) {
  Workshop workshop;
  std::vector<std::vector<Settings>> groups(requests.size());
  const auto each =
      static_cast<unsigned>(std::max<size_t>(1, threads / std::max<size_t>(1, requests.size())));
  in_parallel(requests.size(), threads,
              [&](size_t i) { groups[i] = split_by_proof(workshop, requests[i], each); });
  if (interrupted) throw Unavailable("init was interrupted, and wrote nothing");
  std::vector<Settings> targets;
  for (const std::vector<Settings>& group : groups)
    std::ranges::copy(group, std::back_inserter(targets));
  return targets;
}

std::string starter_manifest(std::vector<Settings> targets) {
  std::string text =
      "# What `modcheck gate` and `modcheck fuzz` check. A target's keys are the options of\n"
      "# `modcheck check`, and paths are relative to this file.\nformat = 1\ncorpus = \"corpus\"\n";
  std::map<std::string, int> uses;
  for (Settings& target : targets) {
    Request& spec = target.request;
    spec.name = spec.source.function.empty() ? spec.stem() : spec.source.function;
    if (const int count = ++uses[spec.name]; count > 1) spec.name += fmt::format("-{}", count);
    text += "\n[[target]]\n" + write_settings(target, Place::TargetTable, ".");
  }
  return text + (targets.empty() ? kExample : "") +
         "\n# Whole compute shaders, to audit:\n# [[shader]]\n# source = \"shaders/\"\n";
}

Workflow starter_workflow(std::string_view service) {
  const bool is_github = index_of_name(service, std::array{"github", "gitlab"}, "CI service") == 0;
  return is_github ? Workflow{".github/workflows/modcheck.yml", kGitHub}
                   : Workflow{".gitlab/modcheck.yml", kGitLab};
}

}  // namespace modcheck
