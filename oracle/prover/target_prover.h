#pragma once

#include <set>

#include "oracle/obligations.h"
#include "oracle/prover/solver.h"
#include "oracle/site.h"

namespace modcheck {

/// The pair that a Found answer of a TargetProver names.
Pair pair_of(const Answer& answer, const Contract& contract);

/// Asks for any pair on which the contract says something.
Answer find_pair_in_domain(const Contract& contract, Solver& solver);

/// What a formula does on one class of exceptional pairs.
struct Behaviour {
  /// Empty if Z3 did not settle it.
  std::string text;
  /// A pair of the class. Empty if the assumption rules the class out, or none was found.
  std::optional<Pair> example;
  bool possible = true;
};

/// The questions that together settle a target. If the first three all come back Impossible with
/// nothing blocked, the formula meets its contract. Allowed kinds and known findings are excluded
/// inside each query.
class TargetProver {
 public:
  TargetProver(const Contract& contract, const Formula& formula, const SiteTable& sites,
               Solver& solver);

  /// A pair that the formula does not describe.
  Answer find_unmodelled(double share);
  /// A pair that reaches any other site, except the blocked ones.
  Answer find_site(const std::set<SiteId>& blocked, double share);
  /// A pair that reaches no site and gives a wrong result, except of the blocked kinds.
  Answer find_wrong_result(const std::set<Kind>& blocked, double share);

  /// A pair on which the contract's `index`th known finding still fails.
  Answer find_known(size_t index, double share);

  Behaviour on_zero_divisor();
  Behaviour on_quotient_overflow();

 private:
  template <class Keep>
  Term reaches(Term site, Keep keep) const;
  Term fails_at_site(const std::set<SiteId>& blocked) const;
  Term gives_wrong_result() const;
  Term fails_as_known(const KnownFinding& known) const;
  Term is_not_known() const;
  Behaviour behaviour_at(Term a, Term b);

  const Contract& contract_;
  const Formula& formula_;
  const SiteTable& sites_;
  Solver& solver_;
  Builder builder_;
  Obligations owed_;
  Term value_;
  Term site_;
};

}  // namespace modcheck
