#include "targets/front/clang/conditions.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/child.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

/// Each round settles at least the first difference, and usually a whole level of nesting.
constexpr int kMostRounds = 24;

/// An include guard is none: it comes out the same under every compiler.
bool has_question(const std::vector<Directive>& directives) {
  for (size_t i = 0; i < directives.size(); ++i) {
    const std::string& text = directives[i].text;
    const bool is_guard = text.starts_with("ifndef ") && !text.starts_with("ifndef __") &&
                          i + 1 < directives.size() &&
                          directives[i + 1].text == "define " + text.substr(text.find(' ') + 1);
    if (directives[i].holds && !is_guard) return true;
  }
  return false;
}

/// Its first answer only shows that the compiler ran.
RealCompiler::Probe probe_of(const std::vector<Directive>& directives) {
  RealCompiler::Probe probe{.text = "modcheck_answer(0, 1);\n", .count = 1};
  for (const Directive& directive : directives) {
    if (directive.text.contains("__has_include") && directive.holds)
      probe.folders.insert(fs::absolute(directive.location.file).parent_path());
    if (directive.location.line > 0)
      probe.text += fmt::format("#line {}\n", directive.location.line);
    probe.text +=
        !directive.holds
            ? fmt::format("#{}\n", directive.text)
            : fmt::format(
                  "#{0}\nmodcheck_answer({1}, 1);\n#else\nmodcheck_answer({1}, 0);\n#endif\n",
                  directive.text, probe.count++);
  }
  return probe;
}

}  // namespace

RealCompiler preprocessor(std::string name, Flags command) {
  const auto ask = [command = std::move(command)](const RealCompiler::Probe& probe,
                                                  const fs::path& folder) {
    write_file(folder / "probe/source", probe.text);
    Flags folders;
    for (const std::string& beside : probe.folders) folders = folders + Flags{"-iquote", beside};
    const ToolResult result = run_tool(command + folders + Flags{folder / "probe/source"});
    RealCompiler::Reply reply;
    for (const std::string& line : split_lines(result.output)) {
      if (!result.succeeded && line.contains("error") && line.contains(": "))
        reply.complaint += line + "\n";
      const std::string start = fmt::format("modcheck_answer({}, ", reply.answers.size());
      if (line.starts_with(start) && reply.answers.size() < probe.count)
        reply.answers.push_back(line[start.size()] == '1');
    }
    if (!result.succeeded && reply.complaint.empty())
      reply.complaint =
          result.output.substr(result.output.size() - std::min<size_t>(result.output.size(), 500));
    return reply;
  };
  return {std::move(name), ask};
}

bool SettledUnit::mentions(std::string_view text) const {
  return std::ranges::any_of(
      report.directives, [&](const Directive& directive) { return directive.text.contains(text); });
}

SettledUnit settle_conditions(
    const std::function<UnitReport(const Pins&)>& parse,
    const std::function<std::vector<RealCompiler>(const SettledUnit&)>& compilers,
    const fs::path& folder) {
  SettledUnit unit{.report = parse({})};
  if (!has_question(unit.report.directives)) return unit;
  std::vector<RealCompiler> candidates = compilers(unit);
  if (candidates.empty()) return unit;
  const Directive* unsettled = nullptr;
  for (int round = 0; round < kMostRounds; ++round) {
    if (round > 0) unit.report = parse(unit.pins);
    std::vector<const Directive*> conditions;
    for (const Directive& directive : unit.report.directives) {
      if (directive.holds) conditions.push_back(&directive);
    }
    const auto ask = [&] {
      return candidates.front().ask(probe_of(unit.report.directives), folder);
    };
    RealCompiler::Reply reply = ask();
    while (reply.answers.empty() && candidates.size() > 1) {
      candidates.erase(candidates.begin());
      reply = ask();
    }
    unit.compiler = candidates.front();
    unit.doubt.clear();
    unsettled = nullptr;
    for (size_t i = 0; i + 1 < reply.answers.size(); ++i) {
      const Directive& condition = *conditions[i];
      if (condition.holds == reply.answers[i + 1]) continue;
      if (!condition.macro.empty()) {
        unit.doubt = fmt::format("the code uses {}, which has another value under {}",
                                 condition.macro, unit.compiler->name);
        continue;
      }
      // A header that is read twice may owe its second outcome to a difference in the first.
      const std::pair place{condition.location.file, condition.offset};
      const auto is_same = [&](const Directive* other) {
        return other->offset == place.second && other->location.file == place.first;
      };
      if (unsettled != nullptr && std::ranges::count_if(conditions, is_same) > 1) continue;
      if (unsettled == nullptr) unsettled = &condition;
      unit.pins[place] = reply.answers[i + 1];
    }
    if (unsettled != nullptr) continue;
    if (reply.complaint.empty() || !unit.report.compiles) return unit;
    throw InputError(fmt::format("{} does not preprocess the source:\n{}", unit.compiler->name,
                                 trim(reply.complaint)));
  }
  throw Unavailable(fmt::format("Clang cannot be made to take the branches that {} takes at {}:{}",
                                unit.compiler->name, display_path(unsettled->location.file),
                                unsettled->location.line));
}

}  // namespace modcheck
