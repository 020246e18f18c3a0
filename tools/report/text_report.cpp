#include "tools/report/text_report.h"

#include <fmt/color.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "oracle/text.h"

namespace modcheck {
namespace {

class Writer {
 public:
  explicit Writer(bool colour) : colour_(colour) {}

  const std::string& text() const { return text_; }

  void write(const Result& result) {
    if (needs_gap_) text_ += "\n";
    text_ += heading(result) + "  ";
    line("{}{}", title_of(result), result.ran_on.empty() ? "" : "  (" + result.ran_on + ")");
    const size_t length = text_.size();
    for (const Finding& finding : result.findings) write_finding(result, finding);
    if (!result.findings.empty()) text_ += "\n";
    write_evidence(result);
    needs_gap_ = text_.size() > length;
  }

  void write_summary(const std::vector<Result>& results) {
    std::vector<std::string> counts;
    for (const Verdict verdict : all_of<Verdict>()) {
      const auto count = std::ranges::count(results, verdict, &Result::verdict);
      if (count > 0)
        counts.push_back(
            fmt::format("{} {}", count, word_for(verdict, !results.front().reproducer.empty())));
    }
    line("\n{}", join(counts, ", "));
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += printable(fmt::format(format, std::forward<Arguments>(arguments)...)) + "\n";
  }

  static std::string word_for(Verdict verdict, bool is_replay) {
    if (is_replay && verdict == Verdict::Tested) return "fixed";
    return std::string(is_replay && verdict == Verdict::Refuted ? "still failing" : name(verdict));
  }

  std::string heading(const Result& result) const {
    const std::string word =
        boost::to_upper_copy(word_for(result.verdict, !result.reproducer.empty()));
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
    if (&finding == &result.findings.front()) text_ += "\n";
    line("  {:{}}  {}  {}", name(finding.kind), width, finding.cause, finding.location.text());
    line("{:{}}{}", "", indent, witness_of(result, finding));
    if (!finding.note.empty()) line("{:{}}{}", "", indent, finding.note);
    write_table(indent + 2, finding.side_by_side);
    write_table(indent + 2, finding.trace);
    if (!finding.saved.empty()) line("{:{}}saved as {}", "", indent, finding.saved);
  }

  void write_evidence(const Result& result) {
    const bool ran = result.verdict <= Verdict::Tested && result.reproducer.empty();
    if (ran && result.verdict != Verdict::Proved) {
      line("  {} {} ran clean in {:.1f} s", grouped(result.pairs), result.spec ? "pairs" : "points",
           result.seconds);
    } else if (ran && result.spec) {
      line("  Z3 covered every input, and {} pairs ran clean, in {:.2f} s", grouped(result.pairs),
           result.seconds);
    }
    if (result.verdict == Verdict::Unsupported) return;
    if (!result.reason.empty()) line("  {}", result.reason);
    for (const Finding& finding : result.allowed) {
      line("  allowed: {} on {} pairs, such as {}", name(finding.kind), grouped(finding.count),
           witness_of(result, finding));
    }
    for (const auto& [known, witness] : result.known) {
      const std::string region =
          fmt::format("{}{}{} ({})", name(known.kind), known.where.empty() ? "" : " where ",
                      known.where, known.reason);
      if (witness) {
        line("  known: {}: {}", region, witness_of(result, *witness));
      } else {
        line("  {}: {}",
             result.verdict <= Verdict::Exhausted ? "fixed, so remove it from the manifest"
                                                  : "known, but not seen",
             region);
      }
    }
    for (const ExceptionalCase& item : result.exceptional)
      line("  outside the contract: {} {}", item.inputs, item.behaviour);
    for (const std::string& assumption : result.assumes) line("  assumes {}", assumption);
    if (!result.remedy.empty()) line("  a proved version: {}", result.remedy);
  }

  bool colour_;
  bool needs_gap_ = false;
  std::string text_;
};

}  // namespace

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](unsigned char c) { return std::iscntrl(c) != 0 && c != '\n' && c != '\t'; }, '?');
  return safe;
}

std::string grouped(uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string title_of(const Result& result) {
  std::string title = result.reproducer.empty() || result.reproducer == result.target
                          ? ""
                          : result.reproducer + "  ";
  title += result.target;
  if (result.op == "rule") {
    title += result.type == "int" ? "  over the integers" : "  at " + result.type;
  } else if (!result.op.empty()) {
    title += fmt::format("  {} {}", result.op, result.type);
  }
  if (!result.divisor.empty()) title += " by " + result.divisor;
  return replace_all(std::string(trim(title)), "\n", " ");
}

std::string witness_of(const Result& result, const Finding& finding) {
  const bool is_rule = result.op == "rule";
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
  if (results.size() > 1) writer.write_summary(results);
  return writer.text();
}

}  // namespace modcheck
