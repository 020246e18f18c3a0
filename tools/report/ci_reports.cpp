#include "tools/report/ci_reports.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "oracle/digest.h"
#include "oracle/text.h"
#include "tools/report/escaping.h"
#include "tools/report/text_report.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

/// Something that fails the run, at a place in the repository.
struct Problem {
  std::string rule;
  std::string title;
  std::string message;
  Location location;
};

/// Services read paths from the root of the checkout, wherever the command ran.
Location in_repository(Location location) {
  std::error_code error;
  if (!fs::is_regular_file(location.file, error)) return {};
  const char* workspace = std::getenv("GITHUB_WORKSPACE");
  const fs::path relative = fs::proximate(location.file, workspace != nullptr ? workspace : ".");
  location.file =
      *relative.begin() == ".." ? fs::absolute(location.file).lexically_normal() : relative;
  return location;
}

std::vector<Problem> problems_in(const std::vector<Result>& results) {
  std::vector<Problem> problems;
  for (const Result& result : results) {
    for (const Finding& finding : result.findings) {
      // A fault inside an installed header is shown at the user's own function.
      Location location = in_repository(finding.location);
      if (location.file.empty() || location.file.starts_with('/'))
        location = in_repository(result.location);
      problems.push_back({std::string(name(finding.kind)), title_of(result),
                          fmt::format("{}: {}\n{}", name(finding.kind), finding.cause,
                                      witness_of(result, finding)),
                          location});
    }
    const Verdict verdict = result.interrupted ? Verdict::Inconclusive : result.verdict;
    if (verdict == Verdict::Error || verdict == Verdict::Inconclusive) {
      problems.push_back({std::string(name(verdict)), title_of(result), result.reason,
                          in_repository(result.location)});
    }
  }
  return problems;
}

nlohmann::ordered_json sarif_rule(const std::string& id) {
  const nlohmann::ordered_json text{
      {"text", fmt::format("modcheck reported '{}' for an implementation of % or //.", id)}};
  return {
      {"id", id}, {"shortDescription", {{"text", id}}}, {"fullDescription", text}, {"help", text}};
}

/// In SARIF's plain text, brackets can make a link and braces a placeholder.
std::string as_sarif_text(std::string text) {
  for (const auto& [special, escaped] :
       {std::pair{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}}) {
    text = replace_all(text, special, escaped);
  }
  return printable(text);
}

}  // namespace

std::string junit_report(const std::vector<Result>& results) {
  std::string cases;
  std::map<std::string, int> counts;
  std::map<std::string, int> uses;
  for (const Result& result : results) {
    const std::string tag = result.verdict <= Verdict::Tested        ? "system-out"
                            : result.verdict == Verdict::Refuted     ? "failure"
                            : result.verdict == Verdict::Unsupported ? "skipped"
                                                                     : "error";
    ++counts[tag];
    // GitLab drops a case whose name it has seen.
    std::string title = title_of(result);
    if (const int count = ++uses[title]; count > 1) title += fmt::format(" ({})", count);
    cases += fmt::format(
        "    <testcase classname=\"modcheck\" name=\"{}\" file=\"{}\" time=\"{:.3f}\">\n      "
        "<{}{}>{}</{}>\n    </testcase>\n",
        as_markup(title), as_markup(in_repository(result.location).file), result.seconds, tag,
        tag == "system-out" ? "" : fmt::format(" message=\"{}\"", name(result.verdict)),
        as_markup(details_of(result)), tag);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"modcheck\" tests=\"{}\" failures=\"{}\" errors=\"{}\" "
      "skipped=\"{}\">\n{}  </testsuite>\n</testsuites>\n",
      results.size(), counts["failure"], counts["error"], counts["skipped"], cases);
}

std::string sarif_report(const std::vector<Result>& results) {
  using Json = nlohmann::ordered_json;
  Json rules = Json::array({sarif_rule("error"), sarif_rule("inconclusive")});
  for (const Kind kind : all_of<Kind>()) rules.push_back(sarif_rule(std::string(name(kind))));
  Json items = Json::array();
  for (const Problem& problem : problems_in(results)) {
    const Location& place = problem.location;
    const int line = std::max(place.line, 1);
    const int column = std::max(place.column, 1);
    const std::string uri = (place.file.starts_with('/') ? "file://" : "") +
                            percent_encoded(place.file.empty() ? "modcheck.toml" : place.file);
    const Json region{
        {"startLine", line}, {"startColumn", column}, {"endLine", line}, {"endColumn", column + 1}};
    items.push_back(
        {{"ruleId", problem.rule},
         {"level", "error"},
         {"message", {{"text", as_sarif_text(problem.title + ": " + problem.message)}}},
         {"locations",
          Json::array({{{"physicalLocation",
                         {{"artifactLocation", {{"uri", uri}}}, {"region", region}}}}})},
         {"partialFingerprints",
          {{"primaryLocationLineHash",
            digest(problem.title + problem.message.substr(0, problem.message.find('\n')))}}}});
  }
  const Json driver{{"name", "modcheck"}, {"version", MODCHECK_VERSION}, {"rules", rules}};
  return Json{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
              {"version", "2.1.0"},
              {"runs", Json::array({{{"tool", {{"driver", driver}}}, {"results", items}}})}}
             .dump(2) +
         "\n";
}

std::string github_annotations(const std::vector<Result>& results) {
  const auto property = [](const std::string& text) {
    return percent_encoded(printable(text), "%\r\n:,");
  };
  std::string text;
  for (const auto& [rule, title, message, place] : problems_in(results)) {
    text += "::error ";
    if (!place.file.empty())
      text += fmt::format("file={},line={},", property(place.file), std::max(place.line, 1));
    if (place.column > 0) text += fmt::format("col={},", place.column);
    text += fmt::format("title={}::{}\n", property(title),
                        percent_encoded(printable(message), "%\r\n"));
  }
  return text;
}

std::string markdown_report(const std::vector<Result>& results) {
  // A job summary holds at most 1 MiB, so failures come first and the rest may be cut.
  constexpr size_t kMostBytes = 500'000;
  std::vector<Result> sorted;

  std::ranges::remove_copy_if(results, std::back_inserter(sorted), &Result::passes);
  std::ranges::copy_if(results, std::back_inserter(sorted), &Result::passes);
  std::string text = fmt::format(
      "## modcheck: {}\n\n| Target | Verdict | Details |\n|---|---|---|\n", summary_of(results));
  for (const Result& result : sorted) {
    if (text.size() > kMostBytes) return text + "\nThe other results are in the log.\n";
    std::vector<std::string> lines;
    for (const Finding& finding : result.findings) {
      lines.push_back(as_markdown(
          fmt::format("{}: {} at {}", name(finding.kind), finding.cause, finding.location.text())));
      lines.push_back(as_markdown(witness_of(result, finding)));
    }
    for (const KnownStatus& known : result.known)
      lines.push_back(as_markdown(status_of(result, known)));
    if (!result.reason.empty()) lines.push_back(as_markdown(result.reason));
    text += fmt::format("| {} | {} | {} |\n", as_markdown(title_of(result)), verdict_of(result),
                        join(lines, "<br>"));
  }
  return text;
}

}  // namespace modcheck
