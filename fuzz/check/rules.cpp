#include "fuzz/check/rules.h"

#include <fmt/format.h>

#include "fuzz/check/workshop.h"
#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/prover/rule_prover.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

std::string_view without_comment(std::string_view line) {
  return trim(line.substr(0, line.find('#')));
}

Finding finding_of(const RuleViolation& violation, const std::vector<std::string>& variables,
                   const Location& rule) {
  Finding finding{.kind = violation.site ? Kind::Undefined : Kind::WrongValue,
                  .cause = violation.site ? violation.site->cause : "the two sides differ",
                  .location = violation.site ? violation.site->location : rule,
                  .expected = violation.left.get_str(),
                  .count = 1};
  for (size_t i = 0; i < variables.size(); ++i)
    finding.inputs.push_back({variables[i], violation.inputs[i].get_str()});
  if (violation.right) finding.actual = violation.right->get_str();
  return finding;
}

void check_rule(const SourceLine& rule, std::optional<Type> machine, const CheckOptions& options,
                Result& result) {
  Solver solver(solver_options(options, options.seconds.value_or(CheckOptions::kDefaultSeconds),
                               fmt::format("{} {} {}", rule.origin, rule.line, result.type)));
  const RuleOutcome outcome = prove_rule(rule, machine, solver);
  result.pairs = outcome.points;
  result.engines.push_back({Engine::Prove, 0, solver.seconds()});
  for (const RuleViolation& violation : outcome.violations) {
    result.findings.push_back(finding_of(violation, outcome.variables, result.location));
  }
  if (!result.findings.empty()) {
    result.verdict = Verdict::Refuted;
  } else if (outcome.proved) {
    result.verdict = Verdict::Proved;
    if (!machine)
      result.assumes.emplace_back("unbounded integers: --type i32 or i64 also looks for overflow");
  } else {
    const bool counts = outcome.points > 0 && !options.require_complete && !interrupted;
    result.verdict = counts ? Verdict::Tested : Verdict::Inconclusive;
    result.reason = "there is no proof, because Z3 did not settle it within its limits";
  }
}

}  // namespace

std::vector<SourceLine> read_rules(const std::string& path) {
  std::vector<SourceLine> rules;
  int number = 0;
  for (const std::string& line : split_lines(read_file(path))) {
    ++number;
    if (!without_comment(line).empty()) rules.push_back({line, path, number});
  }
  if (rules.empty())
    throw InputError(path + " has no rule: write one to a line, as LEFT == RIGHT if CONDITION");
  return rules;
}

std::optional<Type> parse_rule_type(std::string_view text) {
  if (lower_case(trim(text)) == "int") return std::nullopt;
  const Type type = parse<Type>(text);
  if (is_float(type))
    throw InputError("rules are about integers: use int, i32, i64 or another integer type");
  return type;
}

std::vector<Result> check_rules(const std::vector<SourceLine>& rules, std::optional<Type> machine,
                                const CheckOptions& options) {
  std::vector<Result> results(rules.size());
  in_parallel(rules.size(), options.jobs, [&](size_t i) {
    const Clock::time_point start = Clock::now();
    const SourceLine& rule = rules[i];
    Result& result = results[i];
    result = {.target = std::string(without_comment(rule.text)),
              .op = "rule",
              .type = std::string(machine ? name(*machine) : "int"),
              .location = {rule.origin, rule.line}};
    attempt(result, false, [&] { check_rule(rule, machine, options, result); });
    result.seconds = seconds_since(start);
  });
  return results;
}

}  // namespace modcheck
