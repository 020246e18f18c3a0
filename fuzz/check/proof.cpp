#include "fuzz/check/proof.h"

#include <fmt/format.h>

#include "fuzz/check/findings.h"
#include "fuzz/engines/edges.h"
#include "oracle/formula/evaluator.h"
#include "oracle/judge.h"
#include "oracle/prover/target_prover.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

/// Once the verdict is settled, further causes are worth only a little time.
constexpr double kShareWhenRefuted = 0.03;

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
  Attempt(Supervisor& supervisor, const Formula& formula, Solver& solver)
      : supervisor_(supervisor),
        plan_(supervisor.plan()),
        formula_(formula),
        prover_(plan_.contract, formula, plan_.target.sites, solver) {}

  Proof run() {
    if (const auto site = sample_unmodelled(plan_, formula_)) {
      return {.obstacle = unmodelled_reason(plan_.target.sites[*site])};
    }
    const Answer gap = prover_.find_unmodelled(share());
    if (gap.found()) proof_.obstacle = unmodelled_reason(plan_.target.sites[site_at(gap)]);
    proof_.found_every_site = exhaust_sites() && gap.impossible();
    const bool right = exhaust_wrong_results();
    for (size_t i = 0; i < plan_.contract.known.size(); ++i) confirm_known(i);
    proof_.proved = proof_.found_every_site && right && !supervisor_.refuted();
    if (!proof_.proved && proof_.obstacle.empty()) {
      proof_.obstacle =
          formula_.contains(Op::Loose)
              ? "the platform does not promise exact results for this float arithmetic"
              : "Z3 did not settle it within its limits";
    }
    return proof_;
  }

 private:
  double share() const { return supervisor_.refuted() ? kShareWhenRefuted : 1; }

  SiteId site_at(const Answer& answer) const {
    std::vector<BigInt> inputs = answer.inputs;
    inputs[1] = pair_of(answer, plan_.contract).b;
    return evaluate(formula_, inputs)[kFirstSiteOutput].get_ui();
  }

  /// False if the real backend does not fail there.
  bool replay(const Answer& answer) {
    const Pair pair = pair_of(answer, plan_.contract);
    const std::vector<Failure> failures = supervisor_.examine({pair}).failures;
    for (const Failure& failure : failures) supervisor_.record(failure);
    if (!failures.empty()) return true;
    proof_.contradicted = true;
    proof_.obstacle = fmt::format("the formula can fail at a = {}, b = {}, but a run there did not",
                                  format_value(plan_.contract.type, pair.a),
                                  format_value(plan_.contract.type, pair.b));
    return false;
  }

  template <class Key, class KeyOf>
  std::set<Key> seen(KeyOf key_of) const {
    std::set<Key> keys;
    for (const auto& [cause, sighting] : supervisor_.sightings().by_cause()) {
      const std::optional<Key> key = key_of(cause);
      if (key && !cause.known) keys.insert(*key);
    }
    return keys;
  }

  /// Blocks what has been seen and asks again. True if nothing else is possible.
  template <class Key, class KeyOf, class Ask>
  bool exhaust(KeyOf key_of, Ask ask) {
    while (true) {
      const std::set<Key> blocked = seen<Key>(key_of);
      const Answer answer = ask(blocked);
      if (!answer.found()) return answer.impossible();
      if (!replay(answer) || seen<Key>(key_of) == blocked) return false;
    }
  }

  bool exhaust_sites() {
    return exhaust<SiteId>(
        [](const Cause& cause) { return cause.site(); },
        [&](const auto& blocked) { return prover_.find_site(blocked, share()); });
  }

  bool exhaust_wrong_results() {
    // Refuting floats is the other engines' strength, and each further kind is a hard query.
    if (supervisor_.refuted() && formula_.has_floats()) return false;
    return exhaust<Kind>(
        [](const Cause& cause) { return std::optional(cause.kind); },
        [&](const auto& blocked) { return prover_.find_wrong_result(blocked, share()); });
  }

  void confirm_known(size_t index) {
    for (const auto& entry : supervisor_.sightings().by_cause()) {
      if (entry.first.known == index) return;
    }
    if (const Answer answer = prover_.find_known(index, share()); answer.found()) replay(answer);
  }

  Supervisor& supervisor_;
  const Plan& plan_;
  const Formula& formula_;
  TargetProver prover_;
  Proof proof_;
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
      seen.in_backend && behaviour.text == "is undefined" && plan.target.stand_in.empty();
  return {std::move(inputs),
          behaviour.text + (traps ? ", and here " + describe_stop(*seen.in_backend) : ""), true};
}

}  // namespace

Proof attempt_proof(Supervisor& supervisor, Solver& solver) {
  const Target& target = supervisor.plan().target;
  if (!target.formula) return {.obstacle = target.why_no_formula};
  if (Solver::version() == Solver::kNoSolver) return {.obstacle = "the slim build has no Z3"};
  Proof proof = Attempt(supervisor, *target.formula, solver).run();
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
  if (!formula || formula->nodes.size() > kLargestFormula || formula->input_count() > 2 ||
      formula->contains(Op::Loose))
    return 1;
  Contract strict = plan.contract;
  strict.known.clear();
  strict.allowed.clear();
  Solver solver;
  TargetProver prover(strict, *formula, plan.target.sites, solver);
  const bool is_redundant = prover.find_unmodelled(kShare).impossible() &&
                            prover.find_site({}, kShare).impossible() &&
                            (!with_values || prover.find_wrong_result({}, kShare).impossible());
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
  TargetProver prover(contract, is_small ? *formula : opaque, plan.target.sites, solver);
  const auto add = [&](std::string inputs, Pair example, Behaviour (TargetProver::*ask)()) {
    if (contract.divisor.value_or(example.b) != example.b) return;
    Behaviour behaviour = (prover.*ask)();
    if (!is_small) behaviour.text.clear();
    if (behaviour.text.empty() && contract.assume.empty()) behaviour.example = example;
    if (behaviour.possible)
      cases.push_back(describe_case(supervisor, std::move(inputs), behaviour, example));
  };
  add("b = 0", {from_int(type, 1), 0}, &TargetProver::on_zero_divisor);
  if (is_signed(type) && !is_remainder(contract.op)) {
    add("INT_MIN / -1", {sign_bit(type), all_ones(type)}, &TargetProver::on_quotient_overflow);
  }
  return cases;
}

}  // namespace modcheck
