#include "tools/report/text_report.h"

#include <fmt/color.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <set>

#include "oracle/text.h"
#include "tools/report/escaping.h"

namespace modcheck {
namespace {

/// Only a proof or a sweep shows that a known finding is gone.
bool is_fixed(const Result& result, const KnownStatus& status) {
  return !status.witness && result.verdict <= Verdict::Exhausted;
}

/// A column for each target and a row for each type, where a few targets have many types.
std::string matrix_text(const std::vector<Result>& results) {
  const Matrix matrix(results);
  if (matrix.columns.size() < 4 || matrix.rows.size() > 4) return {};
  std::vector<std::string> lines(1 + matrix.columns.size(), "      ");
  for (size_t i = 1; i < lines.size(); ++i) lines[i] = fmt::format("{:6}", matrix.columns[i - 1]);
  for (const auto& [label, cells] : matrix.rows) {
    const size_t width = std::max<size_t>(label.size(), 12) + 2;
    lines[0] += fmt::format("{:{}}", label, width);
    for (size_t i = 1; i < lines.size(); ++i) {
      const auto cell = cells.find(matrix.columns[i - 1]);
      lines[i] +=
          fmt::format("{:{}}", cell == cells.end() ? "" : verdict_of(results[cell->second]), width);
    }
  }
  for (std::string& line : lines) boost::trim_right(line);
  return "\n" + printable(join(lines, "\n")) + "\n";
}

std::string group_of(const Finding& finding) {
  if (finding.whatever_the_inputs) return "whatever the inputs are";
  return finding.cleared_by.empty() ? "for some inputs"
                                    : fmt::format("unless --assume '{}'", finding.cleared_by);
}

class Writer {
 public:
  explicit Writer(bool colour) : colour_(colour) {}

  const std::string& text() const { return text_; }

  void write(const Result& result) {
    if (needs_gap_) text_ += "\n";
    text_ += heading(result) + "  ";
    line("{}{}{}", title_of(result), result.ran_on.empty() ? "" : "  (" + result.ran_on + ")",
         result.cached ? "  (cached)" : "");
    const size_t length = text_.size();
    for (const Finding& finding : result.findings) write_finding(result, finding);
    if (!result.findings.empty()) text_ += "\n";
    write_evidence(result);
    needs_gap_ = text_.size() > length;
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += printable(fmt::format(format, std::forward<Arguments>(arguments)...)) + "\n";
  }

  std::string heading(const Result& result) const {
    std::string word = boost::to_upper_copy(verdict_of(result));
    if (!colour_ || result.verdict == Verdict::Unsupported) return word;
    const fmt::terminal_color colour =
        result.verdict <= Verdict::Tested    ? fmt::terminal_color::green
        : result.verdict == Verdict::Refuted ? fmt::terminal_color::red
                                             : fmt::terminal_color::yellow;
    return fmt::format(fmt::fg(colour) | fmt::emphasis::bold, "{}", word);
  }

  void write_table(size_t indent, const std::vector<NamedValue>& rows) {
    constexpr size_t kMostRows = 40;
    size_t width = 0;
    for (const NamedValue& row : rows) width = std::max(width, row.name.size());
    const size_t hidden = rows.size() - std::min(rows.size(), kMostRows);
    if (hidden > 0) line("{:{}}({} earlier rows are in --json)", "", indent, hidden);
    for (const auto& [name, value] : std::span(rows).subspan(hidden))
      line("{:{}}{:{}}  {}", "", indent, name, width, value);
  }

  void write_finding(const Result& result, const Finding& finding) {
    size_t width = 0;
    for (const Finding& other : result.findings) width = std::max(width, name(other.kind).size());
    const size_t indent = width + 4;
    const bool is_first = &finding == &result.findings.front();
    if (result.subject == Subject::Audit &&
        (is_first || group_of(finding) != group_of(*(&finding - 1)))) {
      text_ += "\n";
      line("  {}:", group_of(finding));
    } else if (is_first) {
      text_ += "\n";
    }
    line("  {:{}}  {}  {}", name(finding.kind), width, finding.cause, finding.location.text());
    line("{:{}}{}", "", indent, witness_of(result, finding));
    if (!finding.note.empty()) line("{:{}}{}", "", indent, finding.note);
    write_table(indent + 2, finding.side_by_side);
    write_table(indent + 2, finding.trace);
    if (!finding.saved.empty()) line("{:{}}saved as {}", "", indent, finding.saved);
  }

  void write_sites(const Result& result) {
    std::map<AuditedSite::Status, int> counts;
    for (const AuditedSite& site : result.sites) {
      ++counts[site.status];
      if (site.status == AuditedSite::Status::Undecided)
        line("  undecided  `{}`  {}\n{:13}{}", site.expression, site.location.text(), "",
             site.reason);
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [status, count] : counts)
      parts.push_back(fmt::format("{} {}", count, name(status)));
    line("  integer divisions and remainders: {}", parts.empty() ? "none" : join(parts, ", "));
  }

  void write_evidence(const Result& result) {
    const bool ran = result.verdict <= Verdict::Tested && result.reproducer.empty();
    if (result.subject == Subject::Audit && (ran || !result.sites.empty())) {
      write_sites(result);
    } else if (ran && result.verdict != Verdict::Proved) {
      line("  {} {} ran clean in {:.1f} s", grouped(result.pairs),
           result.subject == Subject::Rule ? "points" : "pairs", result.seconds);
    } else if (ran && result.subject != Subject::Rule) {
      line("  Z3 covered every input{}, and {} pairs ran clean, in {:.2f} s",
           result.known.empty() ? "" : " apart from the known findings", grouped(result.pairs),
           result.seconds);
    }
    if (result.verdict == Verdict::Unsupported) return;
    if (!result.reason.empty()) line("  {}", result.reason);
    for (const Finding& finding : result.allowed) {
      line("  allowed: {} on {} pairs, such as {}", name(finding.kind), grouped(finding.count),
           witness_of(result, finding));
    }
    for (const KnownStatus& known : result.known) line("  {}", status_of(result, known));
    for (const ExceptionalCase& item : result.exceptional)
      line("  outside the contract: {} {}", item.inputs, item.behaviour);
    for (const std::string& assumption : result.assumes) line("  assumes {}", assumption);
    const auto shown = std::ranges::max_element(result.findings, {}, [](const Finding& finding) {
      return std::pair(!finding.script.empty(),
                       finding.kind == Kind::Crash ? Kind::WrongValue : finding.kind);
    });
    if (shown != result.findings.end() && !shown->script.empty()) {
      line("\n  the {} finding without modcheck{}:\n", name(shown->kind),
           result.findings.size() > 1 ? " (--json has a script for each)" : "");
      for (const std::string& code : split_lines(shown->script))
        line("{}{}", code.empty() ? "" : "    ", code);
    }
    if (!result.remedy.empty()) line("  a proved version: {}", result.remedy);
  }

  bool colour_;
  bool needs_gap_ = false;
  std::string text_;
};

}  // namespace

std::string grouped(uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string verdict_of(const Result& result) {
  if (!result.reproducer.empty() && result.verdict == Verdict::Tested) return "fixed";
  return std::string(!result.reproducer.empty() && result.verdict == Verdict::Refuted
                         ? "still failing"
                         : name(result.verdict));
}

std::string status_of(const Result& result, const KnownStatus& status) {
  const auto& [known, witness] = status;
  const std::string region =
      fmt::format("{} where {} ({})", name(known.kind), known.where, known.reason);
  if (witness) return fmt::format("known: {}: {}", region, witness_of(result, *witness));
  return (is_fixed(result, status) ? "fixed, so remove it from the manifest: "
                                   : "known, but not seen: ") +
         region;
}

std::string summary_of(const std::vector<Result>& results) {
  std::map<std::pair<Verdict, std::string>, int> verdicts;
  size_t findings = 0;
  size_t known = 0;
  size_t fixed = 0;
  for (const Result& result : results) {
    ++verdicts[{result.verdict, verdict_of(result)}];
    findings += result.findings.size();
    for (const KnownStatus& status : result.known) ++(is_fixed(result, status) ? fixed : known);
  }
  std::vector<std::string> counts;
  counts.reserve(verdicts.size());
  for (const auto& [verdict, count] : verdicts)
    counts.push_back(fmt::format("{} {}", count, verdict.second));
  return join(counts, ", ") +
         (known + fixed == 0
              ? ""
              : fmt::format("; findings: {} new, {} known, {} fixed", findings, known, fixed));
}

std::string details_of(const Result& result) {
  Writer writer(false);
  writer.write(result);
  return writer.text();
}

Matrix::Matrix(const std::vector<Result>& results) {
  std::map<std::string, size_t> places;
  std::set<std::pair<size_t, std::string>> types;
  for (size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i];
    const std::string type = result.type.empty() ? "-" : result.type;
    types.emplace(std::ranges::find(Names<Type>::kNames, type) - Names<Type>::kNames.begin(), type);
    const std::string label =
        title_of({.target = result.target,
                  .subject = result.subject == Subject::Rule ? Subject::Target : result.subject,
                  .op = result.op,
                  .divisor = result.divisor,
                  .reproducer = result.reproducer});
    if (!places.contains(label) || rows[places[label]].cells.contains(type)) {
      places[label] = rows.size();
      rows.push_back({label});
    }
    rows[places[label]].cells[type] = i;
  }
  for (const auto& type : types) columns.push_back(type.second);
}

std::string title_of(const Result& result) {
  std::string title = result.reproducer.empty() || result.reproducer == result.target
                          ? ""
                          : result.reproducer + "  ";
  title += result.target;
  if (result.subject == Subject::Rule) {
    title += result.type == "int" ? "  over the integers" : "  at " + result.type;
  } else if (!result.operation().empty()) {
    title += fmt::format("  {} {}", result.operation(), result.type);
  }
  if (!result.divisor.empty()) title += " by " + result.divisor;
  return replace_all(std::string(trim(title)), "\n", " ");
}

std::string witness_of(const Result& result, const Finding& finding) {
  const bool is_rule = result.subject == Subject::Rule;
  std::string text = assignments(finding.inputs);
  if (finding.expected)
    text += fmt::format("   {}: {}", is_rule ? "left" : "Python", *finding.expected);
  if (finding.actual) text += fmt::format("   {}: {}", is_rule ? "right" : "got", *finding.actual);
  return text;
}

std::string text_report(const std::vector<Result>& results, bool colour) {
  Writer writer(colour);
  for (const Result& result : results) {
    if (result.verdict != Verdict::Error) writer.write(result);
  }
  const bool has_known =
      std::ranges::any_of(results, [](const Result& result) { return !result.known.empty(); });
  if (results.size() < 2 && !has_known) return writer.text();
  return writer.text() + matrix_text(results) + "\n" + summary_of(results) + "\n";
}

}  // namespace modcheck
