#include "fuzz/check/rules.h"

#include <fmt/format.h>

#include "fuzz/check/verdict.h"
#include "fuzz/check/workshop.h"
#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/model/rule_model.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

constexpr double kRuleEffort = 3;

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

void check_rule(const SourceLine& rule, std::optional<Type> machine,
                const std::vector<std::string>& constants, const CheckOptions& options,
                Result& result) {
  Solver solver(proof_options(options, kRuleEffort,
                              fmt::format("{} {} {}", rule.origin, rule.line, result.type)));
  const RuleOutcome outcome = prove_rule(rule, machine, solver, constants);
  for (const std::string& name : constants) {
    if (machine && std::ranges::contains(outcome.variables, name))
      result.assumes.push_back(name + " is a compile-time constant");
  }
  result.pairs = outcome.points;
  result.engines.push_back({Engine::Prove, 0, solver.seconds()});
  for (const RuleViolation& violation : outcome.violations) {
    result.findings.push_back(finding_of(violation, outcome.variables, result.location));
  }
  decide({.doubt = interrupted && !outcome.proved ? "the check was interrupted" : "",
          .is_proved = outcome.proved,
          .is_tested = outcome.points > 0,
          .shortfall = "there is no proof, because Z3 did not settle it within its limits",
          .ran_out_of_time = solver.ran_out_of_time(),
          .must_be_complete = options.require_complete},
         result);
  if (outcome.proved && !machine)
    result.assumes.emplace_back("unbounded integers: --type i32 or i64 also looks for overflow");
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

std::string_view rule_type_name(std::optional<Type> type) { return type ? name(*type) : "int"; }

std::vector<Result> check_rules(const std::vector<SourceLine>& rules, const Request& request,
                                const CheckOptions& options) {
  std::vector<std::optional<Type>> types = request.rule_types;
  if (types.empty()) types.emplace_back();
  std::vector<Result> results(types.size() * rules.size());
  in_parallel(results.size(), options.jobs, [&](size_t i) {
    const Clock::time_point start = Clock::now();
    const SourceLine& rule = rules[i % rules.size()];
    const std::optional<Type> machine = types[i / rules.size()];
    Result& result = results[i];
    result = {.target = std::string(without_comment(rule.text)),
              .subject = Subject::Rule,
              .type = std::string(rule_type_name(machine)),
              .location = {rule.origin, rule.line}};
    attempt(result, false,
            [&] { check_rule(rule, machine, request.rule_constants, options, result); });
    result.seconds = seconds_since(start);
  });
  return results;
}

}  // namespace modcheck
