#include "fuzz/audit/audit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fuzz/audit/assumptions.h"
#include "fuzz/audit/witness.h"
#include "fuzz/check/verdict.h"
#include "fuzz/check/workshop.h"
#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/formula/terms.h"
#include "oracle/model/invariants.h"
#include "targets/front/spirv/audited_shader.h"
#include "targets/front/spirv/shader_file.h"
#include "targets/front/spirv/spirv_features.h"

namespace modcheck {

namespace {

using Role = Unknown::Role;
using Status = AuditedSite::Status;

/// What one shader made of the names in the assumption.
struct Naming {
  std::set<std::string> missing;
  std::set<std::string> offered;
  std::set<std::string> aliases;
};

/// One part of a division's faults, joined wherever one question can cover them.
std::vector<Term> questions_about(const Division& division, Term Division::Fault::* part) {
  std::map<size_t, Term> joined;
  for (const Division::Fault& fault : division.faults) {
    Term& any = joined.try_emplace(fault.stage, fault.*part).first->second;
    any = any | fault.*part;
  }
  std::vector<Term> questions;
  questions.reserve(joined.size());
  for (const auto& entry : joined) questions.push_back(entry.second);
  return questions;
}

/// A counter that stays within 16 bits is the same at any precision.
std::vector<Term> relaxed_guesses(const Unknown& value) {
  std::vector<Term> guesses = simple_guesses(value);
  for (const bool has_sign : {false, true}) {
    if (value.term.width() == 32 && !is_float(value.type))
      guesses.push_back(fits(extend(value.term, kUnbounded, has_sign), kRelaxedBits, has_sign));
  }
  return guesses;
}

class EntryAudit {
 public:
  EntryAudit(const SpirvModule& module, const EntryPoint& entry, const Contract& contract,
             Solver& solver, Naming& naming)
      : shader_(translate_for_audit(module, entry, contract.env)),
        is_relaxed_(module.has_relaxed_precision()) {
    shader_->model(model_);
    const std::vector<Assumption> assumed =
        lower_assumption(model_, contract.assume, naming.missing);
    for (const auto& name : model_.names) naming.offered.insert(name.first);
    for (const auto& alias : model_.aliases) naming.aliases.insert(alias.first);
    prover_.emplace(model_, solver, assumed);
    if (assumed.empty()) return;
    const Answer example = prover_->find(assumed[0].condition);
    if (example.impossible()) {
      throw InputError(fmt::format("nothing satisfies --assume '{}': there is nothing to audit",
                                   contract.assume));
    }
    if (!example.found() && model_.gap.empty())
      model_.gap = "may have no input that satisfies --assume: Z3 did not find one";
  }

  /// A site that several entry points reach keeps its gravest status.
  void run(Result& result) {
    std::vector<Term> conditions;
    for (const Division& division : model_.divisions) {
      std::ranges::copy(questions_about(division, &Division::Fault::condition),
                        std::back_inserter(conditions));
    }
    infer_invariants(*prover_, conditions, is_relaxed_ ? relaxed_guesses : simple_guesses);
    for (size_t i = 0; i < model_.divisions.size(); ++i) {
      const Division& division = model_.divisions[i];
      if (result.sites.size() == i)
        result.sites.push_back({division.location, division.expression});
      AuditedSite& site = result.sites[i];
      if (site.status == Status::Reachable) continue;
      const std::optional<Term> open = first_open_goal(division);
      if (!open && model_.gap.empty() && division.obstacle.empty()) {
        note_memory(division, result);
      } else if (std::optional<Finding> finding = open ? witness(division) : std::nullopt) {
        site.status = Status::Reachable;
        site.reason.clear();
        result.findings.push_back(*finding);
      } else {
        site.status = Status::Undecided;
        site.reason = !model_.gap.empty()                 ? "the code " + model_.gap
                      : open && division.obstacle.empty() ? why_undecided(*open)
                                                          : division.obstacle;
      }
    }
  }

 private:
  using Reach = Prover::Reach;

  /// Empty if Z3 has ruled out every fault.
  std::optional<Term> first_open_goal(const Division& division) {
    const std::vector<Term> conditions = questions_about(division, &Division::Fault::condition);
    const std::vector<Term> goals = questions_about(division, &Division::Fault::reached);
    for (size_t i = 0; i < goals.size(); ++i) {
      if (!prover_->find(conditions[i]).impossible() && !prover_->find(goals[i]).impossible())
        return goals[i];
    }
    return std::nullopt;
  }

  /// SPIR-V lets a compiler take this for granted, but a host can easily break it.
  void note_memory(const Division& division, Result& result) const {
    constexpr auto kNote =
        "buffers at different bindings do not overlap, and invocations do not race";
    const auto is_in_storage = [&](const Unknown* unknown) {
      return model_.storage.contains(unknown->memory);
    };
    std::vector<Term> terms;
    for (const Division::Fault& fault : division.faults)
      terms.insert(terms.end(), {fault.condition, fault.reached});
    if (!std::ranges::contains(result.assumes, kNote) &&
        std::ranges::any_of(prover_->unknowns_of(terms, Reach::EveryPass), is_in_storage))
      result.assumes.emplace_back(kNote);
  }

  bool reads(Term term, Role role, Reach reach = Reach::FirstPass) const {
    return std::ranges::count(prover_->unknowns_of({term}, reach), role, &Unknown::role) > 0;
  }

  std::string why_undecided(Term goal) {
    if (!prover_->find(goal).found()) return "Z3 did not settle it within its limits";
    const auto is_lost = [](const Unknown* unknown) {
      return unknown->role == Role::Opaque && !unknown->name.empty();
    };
    const std::vector<const Unknown*> unknowns = prover_->unknowns_of({goal});
    if (const auto lost = std::ranges::find_if(unknowns, is_lost); lost != unknowns.end())
      return "it depends on " + (*lost)->name;
    if (reads(goal, Role::LoopValue))
      return "no simple loop invariant rules it out, and the runs that were tried do not reach it";
    return "it depends on a value that is undefined, or on float arithmetic";
  }

  std::optional<Finding> witness(const Division& division) {
    std::vector<Division::Fault> faults = division.faults;
    std::ranges::stable_partition(
        faults, [&](const Division::Fault& fault) { return !reads(fault.condition, Role::Input); });
    for (const Division::Fault& fault : faults) {
      if (!prover_->find(fault.reached).found()) continue;
      std::optional<Finding> finding = in_first_pass(fault);
      if (!finding) finding = by_replay(division, fault);
      if (!finding) continue;
      finding->kind = Kind::Undefined;
      finding->cause = fmt::format("{} in `{}`", finding->cause, division.expression);
      finding->location = division.location;
      finding->count = 1;
      if (!finding->whatever_the_inputs) {
        Term operands = fault.condition;
        for (const Division::Fault& other : faults) operands = operands | other.condition;
        finding->cleared_by = clearing_assumption(
            model_, *prover_, operands, questions_about(division, &Division::Fault::reached));
      }
      return finding;
    }
    return std::nullopt;
  }

  std::optional<Finding> in_first_pass(const Division::Fault& fault) {
    const Answer answer = prover_->find_exact(fault.reached);
    if (!answer.found()) return std::nullopt;
    return Finding{.cause = fault.cause,
                   .inputs = witness_of(model_, *prover_, fault.reached, answer,
                                        scenario_of(*prover_, fault.reached, answer)),
                   .whatever_the_inputs = !reads(fault.condition, Role::Input)};
  }

  /// Runs the simplest inputs that the model allows, and then ones that make loops long.
  std::optional<Finding> by_replay(const Division& division, const Division::Fault& fault) {
    const std::vector<Term> operands = parts_of({fault.condition});
    std::set<Ref> tried;
    for (const int passes : {0, 2, 3, 4, 5, 8, 16, 32, 1000}) {
      Term goal = prover_->for_whole_run(fault.reached);
      for (const Unknown* input : prover_->unknowns_of({fault.reached})) {
        const bool may_bound_a_loop = input->role == Role::Input && !is_float(input->type) &&
                                      input->term.width() >= 16 && !input->is_unread_element &&
                                      !std::ranges::contains(operands, input->term);
        if (passes > 0 && may_bound_a_loop) goal = goal & eq(input->term, passes);
      }
      if (!tried.insert(goal.ref()).second || interrupted) continue;
      const Answer answer = prover_->simplified(goal, prover_->find(goal));
      if (!answer.found()) continue;
      Scenario scenario = scenario_of(*prover_, goal, answer);
      const std::optional<Replay> run = shader_->replay(scenario, division.id);
      if (!run) continue;
      scenario.is_replayed = true;
      // The run may have come to the division another way than the model did.
      Term ways = model_.builder.boolean(false);
      for (const Division::Fault& other : division.faults) {
        if (other.cause == run->cause) ways = ways | other.reached;
      }
      return Finding{.cause = run->cause,
                     .inputs = witness_of(model_, *prover_, ways, answer, scenario, run->filled),
                     .whatever_the_inputs = !reads(ways, Role::Input, Reach::EveryPass)};
    }
    return std::nullopt;
  }

  std::unique_ptr<AuditedShader> shader_;
  bool is_relaxed_;
  ShaderModel model_;
  std::optional<Prover> prover_;
};

void conclude(const SpirvModule& module, const Contract& contract, Result& result) {
  std::ranges::stable_sort(result.findings, {}, [](const Finding& finding) {
    return std::tuple(!finding.whatever_the_inputs, finding.cleared_by.empty(), finding.cleared_by);
  });
  const auto undecided = std::ranges::count(result.sites, Status::Undecided, &AuditedSite::status);
  // What is not known could itself divide.
  const SpirvInstruction* unknown = find_unknown_feature(module);
  decide({.doubt = unknown != nullptr && undecided == 0
                       ? "the code " + describe_unknown_feature(*unknown)
                       : "",
          .is_proved = undecided == 0,
          .shortfall = interrupted ? "the audit was interrupted"
                                   : fmt::format("{} of {} sites are undecided", undecided,
                                                 result.sites.size())},
         result);
  if (!result.findings.empty()) result.assumes.clear();
  if (!contract.assume.empty()) result.assumes.insert(result.assumes.begin(), contract.assume);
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
  conclude(*shader.module, contract, result);
  if (result.findings.empty()) result.assumes.append_range(shader.assumes);
}

/// In a folder, a name need only mean something to one shader.
void reject_unknown_names(const std::vector<Naming>& namings, std::vector<Result>& results) {
  Naming all;
  for (Naming naming : namings) {
    all.missing.merge(naming.missing);
    all.offered.merge(naming.offered);
    all.aliases.merge(naming.aliases);
  }
  std::erase_if(all.missing, [&](const std::string& name) {
    return all.offered.contains(name) || all.aliases.contains(name);
  });
  if (all.missing.empty()) return;
  for (Result& result : results) {
    result = {.target = result.target,
              .subject = result.subject,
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
      throw InputError(
          path + " is not a whole shader: its name must end in .comp, .hlsl, .spv or .spvasm");
    return {path};
  }
  std::vector<std::string> shaders;
  std::ranges::copy_if(files_under(path), std::back_inserter(shaders), is_shader_file);
  if (shaders.empty()) throw InputError(path + " holds no .comp, .hlsl, .spv or .spvasm file");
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
    Result& result =
        results[i] = {.target = shaders[i], .subject = Subject::Audit, .location = {shaders[i]}};
    attempt(result, shaders.size() > 1, [&] {
      const Shader shader =
          load_shader({.path = shaders[i], .flags = spec.source.flags}, scratch.subfolder());
      if (const std::scoped_lock lock(mutex); inputs != nullptr) inputs->add(shader.dependencies);
      audit_shader(shader, spec.contract, options, namings[i], result);
    });
    result.seconds = seconds_since(start);
  });
  reject_unknown_names(namings, results);
  return results;
}

}  // namespace modcheck
