#include "oracle/prover/target_prover.h"

#include "oracle/formula/division.h"
#include "oracle/formula/evaluator.h"
#include "oracle/formula/float_terms.h"
#include "oracle/formula/lane.h"

namespace modcheck {
namespace {

/// Describing an exceptional pair cannot change a verdict, so it gets little effort.
constexpr double kDescriptionShare = 0.05;

}  // namespace

Pair pair_of(const Answer& answer, const Contract& contract) {
  const auto bits = [&](int i) { return wrap(answer.inputs[i], width(contract.type)).get_ui(); };
  return {bits(0), contract.divisor.value_or(bits(1))};
}

Answer find_pair_in_domain(const Contract& contract, Solver& solver) {
  Builder builder;
  return solver.find(builder.extract({Obligations(builder, contract).in_domain()}));
}

TargetProver::TargetProver(const Contract& contract, const Formula& formula, const SiteTable& sites,
                           Solver& solver)
    : contract_(contract),
      formula_(formula),
      sites_(sites),
      solver_(solver),
      owed_(builder_, contract) {
  const std::vector<Term> outputs = builder_.import(formula, {owed_.a(), owed_.b()});
  value_ = outputs[kValueOutput];
  site_ = outputs[kFirstSiteOutput];
}

template <class Keep>
Term TargetProver::reaches(Term site, Keep keep) const {
  Term any = site.builder().boolean(false);
  for (SiteId id = 1; id <= sites_.last(); ++id) {
    if (keep(id, sites_[id].hazard)) any = any | eq(site, id);
  }
  return any;
}

Term TargetProver::fails_at_site(const std::set<SiteId>& blocked) const {
  const auto open = [&](SiteId id, Hazard hazard) {
    return hazard != Hazard::Unmodelled && !blocked.contains(id);
  };
  const Term harmless = reaches(site_, [](SiteId, Hazard hazard) { return gives_a_value(hazard); });
  const Term owed = contract_.exceptional == Exceptional::NoCrash
                        ? owed_.owes_value() | (owed_.in_domain() & ~harmless)
                        : owed_.in_domain();
  return owed & reaches(site_, open);
}

Term TargetProver::gives_wrong_result() const {
  return owed_.owes_value() & eq(site_, 0) & ~same_value(contract_.type, value_, owed_.expected());
}

Term TargetProver::fails_as_known(const KnownFinding& known) const {
  Term fails = fails_at_site({}) &
               reaches(site_, [&](SiteId, Hazard hazard) { return kind_of(hazard) == known.kind; });
  if (known.kind > Kind::Hang) {
    fails = fails | (gives_wrong_result() &
                     eq(owed_.kind_of(owed_.expected(), value_), static_cast<int>(known.kind)));
  }
  return fails & owed_.covers(known);
}

Term TargetProver::is_not_known() const {
  Term clear = site_.builder().boolean(true);
  for (const KnownFinding& known : contract_.known) clear = clear & ~fails_as_known(known);
  return clear;
}

Answer TargetProver::find_unmodelled(double share) {
  const Term lost =
      reaches(site_, [](SiteId, Hazard hazard) { return hazard == Hazard::Unmodelled; });
  return solver_.find(builder_.extract({owed_.in_domain() & lost}), share);
}

Answer TargetProver::find_site(const std::set<SiteId>& blocked, double share) {
  return solver_.find(builder_.extract({fails_at_site(blocked) & is_not_known()}), share);
}

Answer TargetProver::find_wrong_result(const std::set<Kind>& blocked, double share) {
  Term goal = gives_wrong_result() & is_not_known();
  const Term kind = owed_.kind_of(owed_.expected(), value_);
  for (const Kind other : all_of<Kind>()) {
    if (other > Kind::Hang && (blocked.contains(other) || contract_.allows(other))) {
      goal = goal & ~eq(kind, static_cast<int>(other));
    }
  }
  return solver_.find(builder_.extract({goal}), share);
}

Answer TargetProver::find_known(size_t index, double share) {
  return solver_.find(builder_.extract({fails_as_known(contract_.known.at(index))}), share);
}

Behaviour TargetProver::on_zero_divisor() {
  const Term b = owed_.b();
  return behaviour_at(owed_.a(),
                      b & b.like(is_float(contract_.type) ? sign_bit(contract_.type) : 0));
}

Behaviour TargetProver::on_quotient_overflow() {
  return behaviour_at(owed_.a().like(sign_bit(contract_.type)), owed_.b().like(-1));
}

Behaviour TargetProver::behaviour_at(Term a, Term b) {
  // A substitution folds most of the formula away before Z3 sees it.
  const Term assumed = builder_.import(builder_.extract({owed_.assumed()}), {a, b})[0];
  const std::vector<Term> outputs = builder_.import(formula_, {a, b});
  const Term value = outputs[kValueOutput];
  const Term site = outputs[kFirstSiteOutput];
  const auto ask = [&](Term goal) {
    return solver_.find(builder_.extract({assumed & goal}), kDescriptionShare);
  };
  const auto always = [&](Term claim) { return ask(~claim).impossible(); };

  const Answer any = ask(builder_.boolean(true));
  if (!any.found()) return {.possible = !any.impossible()};
  const std::vector<BigInt> seen = evaluate(builder_.extract({a, b, value}), any.inputs);
  Behaviour behaviour{.example = Pair{seen[0].get_ui(), seen[1].get_ui()}};
  if (always(eq(site, 0))) {
    if (always(same_value(contract_.type, value, value.like(seen[2])))) {
      behaviour.text = "returns " + format_value(contract_.type, seen[2].get_ui());
    } else if (always(same_value(contract_.type, value, a))) {
      behaviour.text = "returns a";
    }
    return behaviour;
  }
  for (const auto& [hazard, text] : {std::pair{Hazard::Undefined, "is undefined"},
                                     {Hazard::Unspecified, "gives an undefined value"},
                                     {Hazard::UnfitResult, "gives no one value of the type"},
                                     {Hazard::Abort, "aborts"}}) {
    const Term stops = reaches(site, [wanted = hazard](SiteId, Hazard h) { return h == wanted; });
    if (!ask(stops).found()) continue;
    behaviour.text = always(stops) ? text : std::string(text) + " for some values of a";
    break;
  }
  return behaviour;
}

}  // namespace modcheck
