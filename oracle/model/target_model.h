#pragma once

#include <optional>
#include <string>

#include "oracle/contract.h"
#include "oracle/model/prover.h"
#include "oracle/obligations.h"
#include "oracle/site.h"

namespace modcheck {

/// What code does with one pair: all of a function, or a kernel's work on one element.
struct Computation {
  Term a;
  Term b;
  /// The first site that it reaches, or 0.
  Term site;
  /// `value` is its result where this holds.
  Term has_value;
  Term value;
};

/// What a contract asks of a computation. Allowed kinds and known findings are no failures.
class PairClaims {
 public:
  PairClaims(const Contract& contract, const SiteTable& sites, const Computation& computation)
      : contract_(contract),
        sites_(sites),
        of_(computation),
        owed_(contract, computation.a, computation.b) {}

  /// Where the model does not describe what happens.
  Term leaves_model() const;
  /// It reaches no other site. The cause is the site.
  Claim is_defined() const;
  /// Where it reaches no site, its result is right. The cause is the Kind.
  Claim is_right() const;
  Term fails_as_known(const KnownFinding& known) const;

 private:
  Term fails_at_site() const;
  Term gives_wrong_result() const;
  Term is_not_known() const;

  const Contract& contract_;
  const SiteTable& sites_;
  Computation of_;
  Obligations owed_;
};

/// All that must hold of a target.
struct Claims {
  /// The model describes what happens. The cause is a site.
  std::vector<Claim> is_modelled;
  /// The cause is a site.
  std::vector<Claim> is_defined;
  /// The cause is a Kind.
  std::vector<Claim> is_right;
  /// For each of the contract's known findings, the goals at which it still fails.
  std::map<size_t, std::vector<Term>> known;

  void add_sites(const Contract& contract, const SiteTable& sites, const Computation& computation);
  void add_value(const Contract& contract, const SiteTable& sites, const Computation& computation);
};

/// True where `site` is one whose hazard `is_wanted` takes.
Term reaches(const SiteTable& sites, Term site, const std::function<bool(Hazard)>& is_wanted);

/// Makes `a` and `b` the first two inputs of an empty model, and gives them to a target's formula.
Computation add_function(Model& model, const Contract& contract, const Formula& formula);

/// The pair that a Found answer about such a model names.
Pair pair_of(const Answer& answer, const Contract& contract);

/// Asks for any pair on which the contract says something.
Answer find_pair_in_domain(const Contract& contract, Solver& solver);

/// What a formula does on one class of exceptional pairs.
struct Behaviour {
  enum class Class : uint8_t { ZeroDivisor, QuotientOverflow };

  /// Empty if Z3 did not settle it.
  std::string text;
  bool is_always_undefined = false;
  /// A pair of the class. Empty if the assumption rules the class out, or none was found.
  std::optional<Pair> example;
  bool possible = true;
};

Behaviour behaviour_on(Behaviour::Class pairs, const Contract& contract, const Formula& formula,
                       const SiteTable& sites, Solver& solver);

}  // namespace modcheck
