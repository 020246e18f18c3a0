#include "tools/cli/publish.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <random>
#include <set>

#include "fuzz/campaign/shards.h"
#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "tools/report/ci_reports.h"
#include "tools/report/escaping.h"
#include "tools/report/html_report.h"
#include "tools/report/json_report.h"
#include "tools/report/text_report.h"

namespace modcheck {

namespace {

std::string error_lines(const std::vector<Result>& results) {
  const bool nothing_ran =
      std::ranges::count(results, Verdict::Unsupported, &Result::verdict) == std::ssize(results);
  std::set<std::string> said;
  std::string text;
  for (const Result& result : results) {
    const bool explains_exit = result.verdict == Verdict::Error || (nothing_ran && said.empty());
    if (explains_exit && said.insert(result.reason).second)
      text += fmt::format("modcheck: {}\n", printable(result.reason));
  }
  return text;
}

/// GitHub reads any line of a log that starts with `::` as a command.
std::string without_commands(const std::string& text) {
  if (!text.contains("::") && !text.contains("##[")) return text;
  std::random_device random;
  return fmt::format("::stop-commands::{0:x}{1:x}\n{2}::{0:x}{1:x}::\n", random(), random(), text);
}

void write_reports(const Arguments& arguments, const std::vector<Result>& results) {
  for (const auto& [file, report] : {std::pair{arguments.text("junit"), &junit_report},
                                     {arguments.text("sarif"), &sarif_report},
                                     {arguments.text("html"), &html_report},
                                     {arguments.text("markdown"), &markdown_report}}) {
    if (!file.empty()) write_file(file, report(results));
  }
  if (const char* summary = std::getenv("GITHUB_STEP_SUMMARY"))
    std::ofstream(summary, std::ios::app) << markdown_report(results) << "\n";
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError("cannot write to standard output");
  }
}

void save_shard_report(const Arguments& arguments, const std::filesystem::path& folder,
                       std::vector<Result>& results) {
  if (!arguments.has("shard")) return;
  const Shard shard = parse_shard(arguments.text("shard"));
  for (Result& result : results) result.shard = shard;
  if (folder.empty()) return;
  Result saving{.target = folder};
  attempt(saving, false, [&] {
    write_file(
        folder / "reports" / fmt::format("shard-{}.json", replace_all(shard.text(), "/", "-of-")),
        json_report(results), Durability::OnDisk);
  });
  if (!saving.reason.empty()) results.push_back(saving);
}

int publish(const Arguments& arguments, const std::vector<Result>& results) {
  const bool on_github = std::getenv("GITHUB_ACTIONS") != nullptr;
  const auto guarded = [&](const std::string& text) {
    return on_github ? without_commands(text) : text;
  };
  const bool colour = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  const std::string annotations = on_github ? github_annotations(results) : "";
  print(arguments.has("json") ? json_report(results)
                              : guarded(text_report(results, colour)) + annotations);
  Result writing;
  attempt(writing, false, [&] { write_reports(arguments, results); });
  fmt::print(stderr, "{}{}", guarded(error_lines(results) + error_lines({writing})),
             arguments.has("json") ? annotations : "");
  return writing.reason.empty() ? exit_code(results) : kBadInput;
}

}  // namespace modcheck
