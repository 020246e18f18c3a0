#include "tools/manifest/starter.h"

#include <fmt/format.h>

#include <map>
#include <regex>

#include "fuzz/check/workshop.h"
#include "fuzz/corpus/spec_file.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/lifting/source_excerpts.h"
#include "targets/spirv/shader_file.h"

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
)";

std::optional<Operation> operation_in(std::string_view text) {
  const std::string plain = replace_all(lower_case(text), "_", "");
  const auto has = [&](std::string_view word) { return plain.find(word) != std::string::npos; };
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
               path.extension() != ".py" && entry->is_regular_file() &&
               entry->file_size() < kLargestFile &&
               (operation_in(path.stem().string()) || operation_in(read_file(path)))) {
      files.push_back(display_path(path));
    }
  }
  std::ranges::sort(files);
  files.resize(std::min(files.size(), kMostFiles));
  return files;
}

std::vector<Request> targets_in(const std::string& file, const fs::path& scratch) {
  const std::unique_ptr<Source> source = open_source({.path = file}, scratch);
  std::map<std::string, Request> by_name;
  for (const Function& function : source->functions()) {
    std::optional<Operation> op = operation_in(function.name);
    if (!op && source->functions().size() == 1) op = operation_in(fs::path(file).stem().string());
    if (!op || function.shape == Function::Shape::Other) continue;
    Request& spec =
        by_name
            .try_emplace(function.name,
                         Request{.source = {.path = file, .function = function.name},
                                    .contract = {.op = *op}})
            .first->second;
    for (const Type type :
         function.type ? std::vector{*function.type} : std::vector{Type::I32, Type::I64}) {
      if (exists_at(*op, type) && std::ranges::count(spec.types, type) == 0)
        spec.types.push_back(type);
    }
  }
  std::vector<Request> specs;
  for (const auto& entry : by_name) {
    if (!entry.second.types.empty()) specs.push_back(entry.second);
  }
  return specs;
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

std::string starter_manifest(std::vector<Request> specs) {
  std::string text =
      "# What `modcheck gate` and `modcheck fuzz` check. A target's keys are the options of\n"
      "# `modcheck check`, and paths are relative to this file.\nformat = 1\ncorpus = \"corpus\"\n";
  std::map<std::string, int> uses;
  for (Request& spec : specs) {
    spec.name = spec.source.function.empty() ? spec.stem() : spec.source.function;
    if (const int count = ++uses[spec.name]; count > 1) spec.name += fmt::format("-{}", count);
    text += "\n[[target]]\n" + write_spec(spec, ".");
  }
  return text + (specs.empty() ? kExample : "") +
         "\n# Whole compute shaders, to audit:\n# [[shader]]\n# source = \"shaders/\"\n";
}

Workflow starter_workflow(std::string_view service) {
  const bool is_github = index_of_name(service, std::array{"github", "gitlab"}, "CI service") == 0;
  return is_github ? Workflow{".github/workflows/modcheck.yml", kGitHub}
                   : Workflow{".gitlab/modcheck.yml", kGitLab};
}

}  // namespace modcheck
