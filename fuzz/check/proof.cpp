#include "fuzz/check/proof.h"

#include <fmt/format.h>

#include "fuzz/check/findings.h"
#include "fuzz/engines/edges.h"
#include "oracle/formula/evaluator.h"
#include "oracle/judge.h"
#include "oracle/model/target_model.h"
#include "oracle/value.h"
#include "targets/kernel/coverage.h"
#include "targets/kernel/kernel_claims.h"
#include "targets/kernel/witness.h"

namespace modcheck {
namespace {

/// Once the verdict is settled, further causes are worth only a little time.
constexpr double kShareWhenRefuted = 0.03;

/// A kernel has many questions, and once its proof has failed they only look for a witness.
constexpr double kShareWithoutProof = 0.2;
/// For an easier question that may spare the real one.
constexpr double kShareOfShortCut = 0.5;
/// Past this size a formula is an unrolled loop, on which a quick question is wasted.
constexpr size_t kLargestFormula = 2000;

std::string unmodelled_reason(const Site& site) {
  return fmt::format("the code {} ({})", site.cause, site.location.text());
}

/// Running the formula finds a common gap far sooner than Z3 does, in a large unrolled loop above
/// all.
std::optional<SiteId> sample_unmodelled(const Plan& plan, const Formula& formula) {
  const SiteTable& sites = plan.target.sites;
  if (std::ranges::count(sites.sites, Hazard::Unmodelled, &Site::hazard) == 0) return std::nullopt;
  constexpr size_t kMostEvaluations = 50'000'000;
  Judge judge(plan.contract);
  Evaluator evaluator(formula);
  Column values(plan.contract.type);
  Column reached(Type::U32);
  std::optional<SiteId> found;
  size_t work = 0;
  run_edges(plan, 0, 256, [&](Batch& batch) {
    batch.remove(judge.outside_domain(batch));
    evaluator.run({&batch.a, &batch.b}, {&values, &reached});
    for (const SiteId id : std::span(reached.data<SiteId>(), reached.size())) {
      if (id != 0 && sites[id].hazard == Hazard::Unmodelled) found = id;
    }
    work += batch.size() * formula.nodes.size();
    return !found && work < kMostEvaluations;
  });
  return found;
}

class Attempt {
 public:
  Attempt(Supervisor& supervisor, Model& model, Solver& solver)
      : supervisor_(supervisor),
        plan_(supervisor.plan()),
        sites_(plan_.target.sites),
        kernel_(plan_.target.kernel.get()),
        prover_(model, solver) {}

  Proof of_function(const Formula& formula) {
    if (const auto site = sample_unmodelled(plan_, formula))
      return {.obstacle = unmodelled_reason(sites_[*site])};
    const Computation computation = add_function(prover_.model(), plan_.contract, formula);
    Claims claims;
    claims.add_sites(plan_.contract, sites_, computation);
    claims.add_value(plan_.contract, sites_, computation);
    return concluded(claims, settle(claims));
  }

  Proof of_kernel() {
    const Claims claims = claims_of(*kernel_, sites_, prover_);
    const bool holds_of_threads = settle(claims);
    const bool holds_of_launch = !has_gap_ && settle_launch();
    // A fault that lies behind a loop's broken invariant is often beyond the model's witnesses.
    for (const Term breach : kernel_->breaches) {
      if ((holds_of_threads && holds_of_launch) || supervisor_.refuted() || has_gap_) break;
      if (const Answer answer = prover_.find(breach, share()); answer.found())
        replay(breach, answer, false);
    }
    return concluded(claims, holds_of_threads && holds_of_launch);
  }

 private:
  double share() const {
    return supervisor_.refuted()                            ? kShareWhenRefuted
           : kernel_ != nullptr && !proof_.obstacle.empty() ? kShareWithoutProof
                                                            : 1;
  }

  void note_obstacle(std::string obstacle) {
    if (proof_.obstacle.empty()) proof_.obstacle = std::move(obstacle);
  }

  static bool any_part(const std::vector<Claim>& claims, bool (*is_wanted)(Op)) {
    return std::ranges::any_of(claims, [&](const Claim& claim) {
      return std::ranges::any_of(parts_of({claim.fails}),
                                 [&](Term part) { return is_wanted(part.node().op); });
    });
  }

  Proof concluded(const Claims& claims, bool holds) {
    proof_.proved = holds && !supervisor_.refuted();
    if (any_part(claims.is_right, [](Op op) { return op == Op::Loose; }) && !proof_.proved)
      note_obstacle("the platform does not promise exact results for this float arithmetic");
    if (!proof_.proved) note_obstacle("Z3 did not settle it within its limits");
    return proof_;
  }

  /// True if the claims hold, apart from what has been seen.
  bool settle(const Claims& claims) {
    bool is_whole = true;
    for (const Claim& claim : claims.is_modelled) {
      const Answer gap = prover_.find(claim.fails, share());
      if (gap.found())
        note_obstacle(unmodelled_reason(sites_[prover_.value_of(claim.cause, gap).get_ui()]));
      has_gap_ = has_gap_ || gap.found();
      is_whole = is_whole && gap.impossible();
    }
    proof_.found_every_site =
        exhaust(claims.is_defined, [](const Cause& cause) { return cause.site(); }) && is_whole;
    // Refuting floats is the other engines' strength, and each further kind is a hard query. Past a
    // gap, a kernel's values are made up.
    const bool is_futile = (supervisor_.refuted() && any_part(claims.is_right, is_float_op)) ||
                           (has_gap_ && kernel_ != nullptr);
    const bool is_right = !is_futile && exhaust(claims.is_right, [](const Cause& cause) {
      return std::optional(static_cast<uint32_t>(cause.kind));
    });
    for (const auto& [index, goals] : claims.known) confirm_known(index, goals);
    return proof_.found_every_site && is_right;
  }

  /// True if no claim can fail but for a cause that has been seen.
  bool exhaust(const std::vector<Claim>& claims,
               const std::function<std::optional<uint32_t>(const Cause&)>& key_of) {
    const auto seen = [&] {
      std::set<uint32_t> keys;
      for (const auto& [cause, sighting] : supervisor_.sightings().by_cause()) {
        if (const std::optional<uint32_t> key = key_of(cause); key && !cause.known)
          keys.insert(*key);
      }
      return keys;
    };
    const Prover::Confirmer confirmer{
        seen, [&](Term goal, const Answer& answer) { replay(goal, answer, true); },
        [&] { return share(); }};
    bool is_complete = true;
    for (const Claim& claim : claims)
      is_complete =
          prover_.list_causes(claim, confirmer) == Prover::Search::Complete && is_complete;
    return is_complete;
  }

  void confirm_known(size_t index, const std::vector<Term>& goals) {
    for (const Term goal : goals) {
      const auto is_it = [&](const auto& entry) { return entry.first.known == index; };
      if (std::ranges::any_of(supervisor_.sightings().by_cause(), is_it)) return;
      if (const Answer answer = prover_.find(goal, share()); answer.found())
        replay(goal, answer, true);
    }
  }

  /// True if every loop ends, every element is written, and no thread reads what another writes.
  bool settle_launch() {
    for (const auto& [number, loop] : kernel_->loops) {
      if (loop.ends) continue;
      note_obstacle(fmt::format("a loop may not end, or its counter may wrap ({})",
                                kernel_->model.loops[number].location.text()));
      return false;
    }
    const Coverage coverage = coverage_of(*kernel_);
    Answer missed = prover_.find(coverage.is_missed_or_wraps, share() * kShareOfShortCut);
    if (!missed.impossible()) missed = prover_.find(coverage.is_missed, share());
    if (missed.found()) {
      const Answer small = with_small_launch(*kernel_, prover_, coverage.is_missed, missed);
      if (!replay(coverage.is_missed, small, false)) record_if_unwritten(coverage, small);
      note_obstacle(fmt::format("no thread was shown to write element {} at {}",
                                prover_.value_of(coverage.element, small).get_str(),
                                describe_launch(*kernel_, prover_, small)));
    }
    return missed.impossible() && std::ranges::all_of(collisions_of(*kernel_), [&](Term goal) {
             const Answer answer = prover_.find(goal, share());
             if (answer.found()) replay(goal, answer, false);
             if (answer.found())
               note_obstacle("it reads its result, which another thread or pass may write as well");
             return answer.impossible();
           });
  }

  /// No run can show that none of billions of threads writes an element.
  void record_if_unwritten(const Coverage& coverage, const Answer& answer) {
    const std::optional<Witness> witness = witness_of(coverage.is_missed, answer);
    if (!witness || !plan_launch(kernel_->plan, witness->call->layout, 1).is_large() ||
        !is_never_written(*kernel_, prover_, coverage, answer))
      return;
    supervisor_.record({.cause = {Kind::WrongValue, Stop::Reason::Unwritten},
                        .pair = witness->pair,
                        .call = witness->call,
                        .is_deduced = true});
  }

  std::optional<Witness> witness_of(Term goal, const Answer& answer) {
    if (kernel_ == nullptr) return Witness{pair_of(answer, plan_.contract)};
    const Contract& contract = plan_.contract;
    const Pair usual = plan_.seeds.empty()
                           ? Pair{from_int(contract.type, 7), from_int(contract.type, 3)}
                           : plan_.seeds[0];
    auto found = call_of(*kernel_, prover_, goal, answer, usual);
    if (!found) return std::nullopt;
    return Witness{found->first, std::make_shared<const Call>(std::move(found->second))};
  }

  /// False if the real backend does not fail there. `is_failure` unless the goal only hints at one.
  bool replay(Term goal, Answer answer, bool is_failure) {
    if (kernel_ != nullptr) answer = with_small_launch(*kernel_, prover_, goal, answer);
    const std::optional<Witness> witness = witness_of(goal, answer);
    const Supervisor::Examined examined =
        witness ? supervisor_.examine({witness->pair}, witness->call) : Supervisor::Examined{};
    for (const Failure& failure : examined.failures) supervisor_.record(failure);
    if (!examined.failures.empty() || !is_failure) return !examined.failures.empty();
    if (kernel_ != nullptr) {
      // A kernel's model allows more than its code does.
      note_obstacle(fmt::format("it may fail at {}, {}", describe_launch(*kernel_, prover_, answer),
                                examined.tally.judged > 0
                                    ? "though a run there did not"
                                    : "which is too long to run: --assume can bound that"));
      return false;
    }
    proof_.contradicted = true;
    proof_.obstacle = fmt::format("the formula can fail at a = {}, b = {}, but a run there did not",
                                  format_value(plan_.contract.type, witness.value().pair.a),
                                  format_value(plan_.contract.type, witness->pair.b));
    return false;
  }

  Supervisor& supervisor_;
  const Plan& plan_;
  const SiteTable& sites_;
  KernelModel* kernel_;
  Prover prover_;
  Proof proof_;
  bool has_gap_ = false;
};

/// Tells what a run of one pair shows, beside what Z3 has settled.
ExceptionalCase describe_case(Supervisor& supervisor, std::string inputs,
                              const Behaviour& behaviour, Pair example) {
  const Plan& plan = supervisor.plan();
  const Observation seen = supervisor.observe(behaviour.example.value_or(example));
  if (behaviour.text.empty()) {
    const std::string at = format_value(plan.contract.type, behaviour.example.value_or(example).a);
    return {inputs, describe_behaviour(plan, seen) + (example.b == 0 ? " at a = " + at : "")};
  }
  const bool traps =
      seen.in_backend && behaviour.is_always_undefined && plan.target.stand_in.empty();
  return {std::move(inputs),
          behaviour.text + (traps ? ", and here " + describe_stop(*seen.in_backend) : ""), true};
}

}  // namespace

Proof attempt_proof(Supervisor& supervisor, Solver& solver) {
  const Target& target = supervisor.plan().target;
  if (!target.formula && !target.kernel) return {.obstacle = target.why_no_formula};
  if (Solver::version() == Solver::kNoSolver) return {.obstacle = "the slim build has no Z3"};
  Model model;
  Proof proof = target.kernel ? Attempt(supervisor, target.kernel->model, solver).of_kernel()
                              : Attempt(supervisor, model, solver).of_function(*target.formula);
  proof.ran_out_of_time =
      solver.ran_out_of_time() || (target.kernel && target.kernel->ran_out_of_time);
  const std::optional<Device>& device = supervisor.setup().device;
  for (const std::string& need : target.needs) {
    if (!proof.proved || (device && device->has(need))) continue;
    proof.proved = false;
    proof.obstacle = fmt::format("it would rest on {}, which {}", need,
                                 device ? "the device lacks" : "only a device can promise");
  }
  return proof;
}

uint32_t monitor_period(const Plan& plan, bool with_values) {
  constexpr double kShare = 0.05;
  constexpr uint32_t kLongPeriod = 128;
  const std::optional<Formula>& formula = plan.target.formula;
  if (!formula || plan.target.kernel || formula->nodes.size() > kLargestFormula ||
      formula->input_count() > 2 || formula->contains(Op::Loose))
    return 1;
  Contract strict = plan.contract;
  strict.known.clear();
  strict.allowed.clear();
  Solver solver;
  Model model;
  const PairClaims claims(strict, plan.target.sites, add_function(model, strict, *formula));
  Prover prover(model, solver);
  const auto never = [&](Term goal) { return prover.find(goal, kShare).impossible(); };
  const bool is_redundant = never(claims.leaves_model()) && never(claims.is_defined().fails) &&
                            (!with_values || never(claims.is_right().fails));
  return is_redundant ? kLongPeriod : 1;
}

std::vector<ExceptionalCase> describe_exceptional(Supervisor& supervisor, Solver& solver) {
  const Plan& plan = supervisor.plan();
  const Contract& contract = plan.contract;
  const Type type = contract.type;
  std::vector<ExceptionalCase> cases;

  const std::optional<Formula>& formula = plan.target.formula;
  const bool is_small = formula && formula->nodes.size() < kLargestFormula;
  Builder builder;
  const Obligations owed(builder, contract);
  const Formula opaque = builder.extract({builder.input(type), builder.input(kSiteWidth)});
  const auto add = [&](std::string inputs, Pair example, Behaviour::Class pairs) {
    if (contract.divisor.value_or(example.b) != example.b) return;
    Behaviour behaviour =
        behaviour_on(pairs, contract, is_small ? *formula : opaque, plan.target.sites, solver);
    if (!is_small) behaviour.text.clear();
    if (behaviour.text.empty() && contract.assume.empty()) behaviour.example = example;
    if (behaviour.possible)
      cases.push_back(describe_case(supervisor, std::move(inputs), behaviour, example));
  };
  add("b = 0", {from_int(type, 1), 0}, Behaviour::Class::ZeroDivisor);
  if (is_signed(type) && !is_remainder(contract.op)) {
    add("INT_MIN / -1", {sign_bit(type), all_ones(type)}, Behaviour::Class::QuotientOverflow);
  }
  return cases;
}

}  // namespace modcheck
