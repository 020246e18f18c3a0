#include "fuzz/audit/audit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fuzz/audit/assumptions.h"
#include "fuzz/check/workshop.h"
#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/formula/lane.h"
#include "oracle/formula/terms.h"
#include "oracle/value.h"
#include "targets/spirv/audit_lifter.h"
#include "targets/spirv/shader_file.h"

namespace modcheck {

namespace {

using Role = Unknown::Role;
using Status = AuditedSite::Status;

/// What one shader made of the names in the assumption.
struct Naming {
  std::set<std::string> missing;
  std::set<std::string> offered;
};

class EntryAudit {
 public:
  EntryAudit(const SpirvModule& module, const EntryPoint& entry, const Contract& contract,
             Solver& solver, Naming& naming)
      : module_(module), entry_(entry), env_(contract.env) {
    model_shader(module, entry, env_, model_);
    const std::vector<Term> assumed = lower_assumption(model_, contract.assume, naming.missing);
    for (const auto& name : model_.names) naming.offered.insert(name.first);
    prover_.emplace(model_, solver, assumed);
    if (!assumed.empty() && prover_->find(assumed[0]).impossible()) {
      throw InputError(fmt::format("nothing satisfies --assume '{}': there is nothing to audit",
                                   contract.assume));
    }
  }

  /// A site that several entry points reach keeps its gravest status.
  void run(Result& result) {
    std::vector<Term> conditions;
    conditions.reserve(model_.divisions.size());
    for (const Division& division : model_.divisions)
      conditions.push_back(any(division, &Division::Fault::condition));
    prover_->infer_invariants(conditions);
    for (size_t i = 0; i < model_.divisions.size(); ++i) {
      const Division& division = model_.divisions[i];
      if (result.sites.size() == i)
        result.sites.push_back({division.location, division.expression});
      AuditedSite& site = result.sites[i];
      if (site.status == Status::Reachable) continue;
      const Term goal = any(division, &Division::Fault::reached);
      const bool is_safe =
          prover_->find(conditions[i]).impossible() || prover_->find(goal).impossible();
      if (is_safe && model_.gap.empty() && !division.is_unmodelled) continue;
      if (std::optional<Finding> finding = is_safe ? std::nullopt : witness(division, goal)) {
        site.status = Status::Reachable;
        site.reason.clear();
        result.findings.push_back(*finding);
      } else {
        site.status = Status::Undecided;
        site.reason = why_undecided(division, goal);
      }
    }
  }

 private:
  Term any(const Division& division, Term Division::Fault::* part) {
    Term holds = model_.builder.boolean(false);
    for (const Division::Fault& fault : division.faults) holds = holds | fault.*part;
    return holds;
  }

  bool reads(Term term, Role role) const {
    return std::ranges::count(prover_->unknowns_of({term}, true), role, &Unknown::role) > 0;
  }

  std::string why_undecided(const Division& division, Term goal) {
    if (!model_.gap.empty()) return "the code " + model_.gap;
    if (division.is_unmodelled) return "its operands are of a kind that is not followed";
    if (!prover_->find(goal).found()) return "Z3 did not settle it within its limits";
    const auto is_lost = [](const Unknown* unknown) {
      return unknown->role == Role::Opaque && unknown->exact.is(0);
    };
    const std::vector<const Unknown*> unknowns = prover_->unknowns_of({goal});
    if (const auto lost = std::ranges::find_if(unknowns, is_lost); lost != unknowns.end())
      return "it depends on " + (*lost)->name;
    if (reads(goal, Role::LoopValue))
      return "no simple loop invariant rules it out, and the runs that were tried do not reach it";
    return "it depends on a value that is undefined, or on float arithmetic";
  }

  std::optional<Finding> witness(const Division& division, Term goal) {
    std::vector<Division::Fault> faults = division.faults;
    std::ranges::stable_partition(
        faults, [&](const Division::Fault& fault) { return !reads(fault.condition, Role::Input); });
    for (const Division::Fault& fault : faults) {
      if (!prover_->find(fault.reached).found()) continue;
      Answer answer = prover_->find_exact(fault.reached);
      const bool is_exact = answer.found();
      const std::optional<std::string> cause =
          is_exact ? fault.cause : replay(division, fault, answer);
      if (!cause) continue;
      Finding finding{
          .kind = Kind::Undefined,
          .cause = fmt::format("{} in `{}`", *cause, division.expression),
          .location = division.location,
          .inputs = inputs_of(fault.reached, answer),
          .count = 1,
          .whatever_the_inputs = !reads(is_exact ? fault.condition : fault.reached, Role::Input)};
      if (!finding.whatever_the_inputs)
        finding.cleared_by =
            clearing_assumption(model_, *prover_, any(division, &Division::Fault::condition), goal);
      return finding;
    }
    return std::nullopt;
  }

  /// Runs the simplest inputs that the model allows, and then ones that make loops long.
  std::optional<std::string> replay(const Division& division, const Division::Fault& fault,
                                    Answer& answer) {
    const std::vector<Term> operands = parts_of({fault.condition});
    std::set<Ref> tried;
    for (const int passes : {0, 2, 3, 4, 5, 8, 16, 32, 1000}) {
      Term goal = fault.reached;
      for (const Unknown* input : prover_->unknowns_of({fault.reached})) {
        const bool may_bound_a_loop = input->role == Role::Input && !is_float(input->type) &&
                                      input->term.width() >= 16 &&
                                      std::ranges::count(operands, input->term) == 0;
        if (passes > 0 && may_bound_a_loop) goal = goal & eq(input->term, passes);
      }
      if (!tried.insert(goal.ref()).second || interrupted) continue;
      answer = prover_->simplified(goal, prover_->find(goal));
      auto cause = answer.found() ? replay_shader(module_, entry_, env_, scenario_of(goal, answer),
                                                  division.id)
                                  : std::nullopt;
      if (cause) return cause;
    }
    return std::nullopt;
  }

  Scenario scenario_of(Term goal, const Answer& answer) const {
    Scenario scenario;
    for (const Unknown* unknown : prover_->unknowns_of({goal}, true)) {
      const BigInt value = prover_->value_of(unknown->term, answer);
      scenario.values[unknown->name] = value;
      if (unknown->offset)
        scenario.memory[{unknown->memory, prover_->value_of(*unknown->offset, answer)}] = value;
    }
    return scenario;
  }

  std::vector<NamedValue> inputs_of(Term goal, const Answer& answer) const {
    std::vector<NamedValue> inputs;
    const std::vector<const Unknown*> unknowns = prover_->unknowns_of({goal}, true);
    for (const auto& [name, named] : model_.names) {
      const auto matters = [&](Term part) {
        return std::ranges::count(unknowns, part, &Unknown::term) > 0;
      };
      if (named.is_shown &&
          (name.ends_with(".x") || std::ranges::any_of(parts_of({named.term}), matters)))
        inputs.push_back({name, prover_->value_of(named.term, answer).get_str()});
    }
    for (const Unknown* unknown : unknowns) {
      if (unknown->role != Role::Input) continue;
      // An array's name also has an unknown that stands for an element which is not read.
      const auto named = model_.names.find(unknown->name);
      if (named != model_.names.end() && named->second.term == unknown->term &&
          !named->second.elements.empty())
        continue;
      const std::string name =
          unknown->name +
          (unknown->index
               ? fmt::format("[{}]", prover_->value_of(*unknown->index, answer).get_str())
               : "");
      if (std::ranges::count(inputs, name, &NamedValue::name) > 0) continue;
      inputs.push_back(
          {name, format_value(unknown->type, prover_->value_of(unknown->term, answer).get_ui())});
    }
    return inputs;
  }

  const SpirvModule& module_;
  const EntryPoint& entry_;
  Env env_;
  ShaderModel model_;
  std::optional<ShaderProver> prover_;
};

void conclude(const Contract& contract, Result& result) {
  std::ranges::stable_sort(result.findings, {}, [](const Finding& finding) {
    return std::tuple(!finding.whatever_the_inputs, finding.cleared_by.empty(), finding.cleared_by);
  });
  const auto undecided = std::ranges::count(result.sites, Status::Undecided, &AuditedSite::status);
  result.verdict = !result.findings.empty() ? Verdict::Refuted
                   : undecided > 0          ? Verdict::Inconclusive
                                            : Verdict::Proved;
  if (result.verdict == Verdict::Inconclusive)
    result.reason =
        interrupted ? "the audit was interrupted"
                    : fmt::format("{} of {} sites are undecided", undecided, result.sites.size());
  if (!contract.assume.empty()) result.assumes.push_back(contract.assume);
  if (result.findings.empty() && !result.sites.empty())
    result.assumes.push_back(fmt::format("at most {} workgroups in each dimension", kMostGroups));
}

void audit_shader(const Shader& shader, const Contract& contract, const CheckOptions& options,
                  Naming& naming, Result& result) {
  Builder builder;
  const std::vector<EntryPoint> entries = SpirvInterface(*shader.module, builder).entry_points();
  if (entries.empty()) throw UnsupportedType(result.target + " has no compute shader");
  constexpr double kSeconds = 30;
  Solver solver(solver_options(options, options.seconds.value_or(kSeconds), result.target));
  for (const EntryPoint& entry : entries)
    EntryAudit(*shader.module, entry, contract, solver, naming).run(result);
  result.engines.push_back({Engine::Prove, 0, solver.seconds()});
  conclude(contract, result);
}

/// In a folder, a name need only mean something to one shader.
void reject_unknown_names(const std::vector<Naming>& namings, std::vector<Result>& results) {
  Naming all;
  for (Naming naming : namings) {
    all.missing.merge(naming.missing);
    all.offered.merge(naming.offered);
  }
  std::erase_if(all.missing, [&](const std::string& name) { return all.offered.contains(name); });
  if (all.missing.empty()) return;
  for (Result& result : results) {
    result = {.target = result.target,
              .op = result.op,
              .location = result.location,
              .verdict = Verdict::Error,
              .reason = fmt::format("--assume: unknown name '{}': the names here are {}",
                                    *all.missing.begin(), fmt::join(all.offered, ", "))};
  }
}

}  // namespace

std::vector<std::string> find_shaders(const std::string& path) {
  if (!std::filesystem::is_directory(path)) {
    require_readable(path);
    if (!is_shader_file(path))
      throw InputError(path +
                       " is not a whole shader: its name must end in .comp, .spv or .spvasm");
    return {path};
  }
  std::vector<std::string> shaders;
  std::ranges::copy_if(files_under(path), std::back_inserter(shaders), is_shader_file);
  if (shaders.empty()) throw InputError(path + " holds no .comp, .spv or .spvasm file");
  return shaders;
}

std::vector<Result> audit(const std::vector<std::string>& shaders, const Request& spec,
                          const CheckOptions& options, Dependencies* inputs) {
  ScratchFolder scratch;
  std::vector<Result> results(shaders.size());
  std::vector<Naming> namings(shaders.size());
  std::mutex mutex;
  in_parallel(shaders.size(), options.jobs, [&](size_t i) {
    const Clock::time_point start = Clock::now();
    Result& result = results[i] = {.target = shaders[i], .op = "audit", .location = {shaders[i]}};
    attempt(result, shaders.size() > 1, [&] {
      const Shader shader =
          load_shader({.path = shaders[i], .flags = spec.source.flags}, scratch.subfolder());
      if (const std::scoped_lock lock(mutex); inputs != nullptr)
        inputs->add(shader.dependencies);
      audit_shader(shader, spec.contract, options, namings[i], result);
    });
    result.seconds = seconds_since(start);
  });
  reject_unknown_names(namings, results);
  return results;
}

}  // namespace modcheck
