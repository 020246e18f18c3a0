#include "oracle/model/target_model.h"

#include "oracle/formula/division.h"
#include "oracle/formula/evaluator.h"
#include "oracle/formula/lane.h"
#include "oracle/formula/rewriting.h"
#include "oracle/formula/terms.h"
#include "oracle/value.h"

namespace modcheck {

namespace {

/// Describing an exceptional pair cannot change a verdict, so it gets little effort.
constexpr double kDescriptionShare = 0.05;

/// The values that a choice among constants can have. Empty for any other term.
std::optional<std::set<SiteId>> choices_of(Term site) {
  std::set<SiteId> ids;
  std::set<Ref> seen;
  for (std::vector pending{site}; !pending.empty();) {
    const Term term = pending.back();
    pending.pop_back();
    if (!seen.insert(term.ref()).second) continue;
    if (term.node().op == Op::Select) {
      pending.insert(pending.end(), {term.operand(1), term.operand(2)});
    } else if (const std::optional<BigInt> id = term.constant()) {
      ids.insert(id->get_ui());
    } else {
      return std::nullopt;
    }
  }
  return ids;
}

}  // namespace

Term reaches(const SiteTable& sites, Term site, const std::function<bool(Hazard)>& is_wanted) {
  const std::optional<std::set<SiteId>> choices = choices_of(site);
  Term any = site.builder().boolean(false);
  for (SiteId id = 1; id <= sites.last(); ++id) {
    if (is_wanted(sites[id].hazard) && (!choices || choices->contains(id)))
      any = any | eq(site, id);
  }
  return any;
}

Term PairClaims::fails_at_site() const {
  const Term owed =
      contract_.exceptional == Exceptional::NoCrash
          ? owed_.owes_value() | (owed_.in_domain() & ~reaches(sites_, of_.site, gives_a_value))
          : owed_.in_domain();
  return owed &
         reaches(sites_, of_.site, [](Hazard hazard) { return hazard != Hazard::Unmodelled; });
}

Term PairClaims::gives_wrong_result() const {
  return of_.has_value & owed_.owes_value() & eq(of_.site, 0) &
         ~same_value(contract_.type, of_.value, owed_.expected());
}

Term PairClaims::fails_as_known(const KnownFinding& known) const {
  Term fails = fails_at_site() & reaches(sites_, of_.site, [&](Hazard hazard) {
                 return kind_of(hazard) == known.kind;
               });
  if (known.kind > Kind::Hang) {
    fails = fails | (gives_wrong_result() &
                     eq(owed_.kind_of(owed_.expected(), of_.value), static_cast<int>(known.kind)));
  }
  return fails & owed_.covers(known);
}

Term PairClaims::is_not_known() const {
  Term clear = of_.a.builder().boolean(true);
  for (const KnownFinding& known : contract_.known) clear = clear & ~fails_as_known(known);
  return clear;
}

Term PairClaims::leaves_model() const {
  return owed_.in_domain() &
         reaches(sites_, of_.site, [](Hazard hazard) { return hazard == Hazard::Unmodelled; });
}

Claim PairClaims::is_defined() const { return {fails_at_site() & is_not_known(), of_.site}; }

Claim PairClaims::is_right() const {
  Claim claim{gives_wrong_result() & is_not_known(), owed_.kind_of(owed_.expected(), of_.value)};
  for (const Kind kind : contract_.allowed)
    claim.fails = claim.fails & ~eq(claim.cause, static_cast<int>(kind));
  return claim;
}

void Claims::add_sites(const Contract& contract, const SiteTable& sites,
                       const Computation& computation) {
  const PairClaims claims(contract, sites, computation);
  is_modelled.push_back({claims.leaves_model(), computation.site});
  is_defined.push_back(claims.is_defined());
}

void Claims::add_value(const Contract& contract, const SiteTable& sites,
                       const Computation& computation) {
  const PairClaims claims(contract, sites, computation);
  is_right.push_back(claims.is_right());
  for (size_t i = 0; i < contract.known.size(); ++i)
    known[i].push_back(claims.fails_as_known(contract.known[i]));
}

Computation add_function(Model& model, const Contract& contract, const Formula& formula) {
  const Obligations owed(model.builder, contract);
  const std::vector<Term> outputs = model.builder.import(formula, {owed.a(), owed.b()});
  return {owed.a(), owed.b(), outputs[kFirstSiteOutput], model.builder.boolean(true),
          outputs[kValueOutput]};
}

Pair pair_of(const Answer& answer, const Contract& contract) {
  const auto bits = [&](int i) { return wrap(answer.inputs[i], width(contract.type)).get_ui(); };
  return {bits(0), contract.divisor.value_or(bits(1))};
}

Answer find_pair_in_domain(const Contract& contract, Solver& solver) {
  Model model;
  return Prover(model, solver).find(Obligations(model.builder, contract).in_domain());
}

Behaviour behaviour_on(Behaviour::Class pairs, const Contract& contract, const Formula& formula,
                       const SiteTable& sites, Solver& solver) {
  const Type type = contract.type;
  Model model;
  const Obligations any_pair(model.builder, contract);
  const bool by_zero = pairs == Behaviour::Class::ZeroDivisor;
  const Term a = by_zero ? any_pair.a() : any_pair.a().like(sign_bit(type));
  const Term b = by_zero ? any_pair.b() & a.like(is_float(type) ? sign_bit(type) : 0) : a.like(-1);
  // These operands fold most of the formula away before Z3 sees it.
  model.given = Obligations(contract, a, b).assumed();
  const std::vector<Term> outputs = model.builder.import(formula, {a, b});
  const Term value = outputs[kValueOutput];
  const Term site = outputs[kFirstSiteOutput];
  Prover prover(model, solver);
  const auto ask = [&](Term goal) { return prover.find(goal, kDescriptionShare); };
  const auto always = [&](Term claim) { return ask(~claim).impossible(); };

  const Answer any = ask(model.builder.boolean(true));
  if (!any.found()) return {.possible = !any.impossible()};
  const auto seen = [&](Term term) { return prover.value_of(term, any).get_ui(); };
  Behaviour behaviour{.example = Pair{seen(a), seen(b)}};
  if (always(eq(site, 0))) {
    if (always(same_value(type, value, value.like(seen(value))))) {
      behaviour.text = "returns " + format_value(type, seen(value));
    } else if (always(same_value(type, value, a))) {
      behaviour.text = "returns a";
    }
    return behaviour;
  }
  for (const auto& [hazard, text] : {std::pair{Hazard::Undefined, "is undefined"},
                                     {Hazard::Unspecified, "gives an undefined value"},
                                     {Hazard::UnfitResult, "gives no one value of the type"},
                                     {Hazard::Abort, "aborts"}}) {
    const Term stops = reaches(sites, site, [&](Hazard other) { return other == hazard; });
    if (!ask(stops).found()) continue;
    const bool is_certain = always(stops);
    behaviour.text = is_certain ? text : std::string(text) + " for some values of a";
    behaviour.is_always_undefined = is_certain && hazard == Hazard::Undefined;
    break;
  }
  return behaviour;
}

}  // namespace modcheck
