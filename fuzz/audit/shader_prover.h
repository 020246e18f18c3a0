#pragma once

#include "oracle/prover/solver.h"
#include "targets/spirv/shader_model.h"

namespace modcheck {

/// Puts questions about a shader's model to the solver.
class ShaderProver {
 public:
  /// `assumed` are conditions that all hold.
  ShaderProver(ShaderModel& model, Solver& solver, const std::vector<Term>& assumed);

  /// The unknowns that these terms read, with those that their facts and addresses read.
  std::vector<const Unknown*> unknowns_of(std::vector<Term> terms,
                                          bool with_initial_values = false) const;

  /// Impossible is a proof. Found may be no real run.
  const Answer& find(Term goal);
  /// Found is a real run, with the simplest values that a greedy search reaches.
  Answer find_exact(Term goal);
  /// Brings the values of a Found answer of `find` toward zero.
  Answer simplified(Term goal, const Answer& answer);
  BigInt value_of(Term term, const Answer& answer) const;

  /// Adds to the facts of the loop values that these terms read whatever holds by induction.
  void infer_invariants(const std::vector<Term>& terms);

 private:
  /// The goal, and all that is known of its unknowns.
  Term closed(Term goal, bool exactly = false) const;
  Answer shrink(Term closed_goal, Answer answer) const;

  ShaderModel& model_;
  Solver& solver_;
  /// By input number, the assumptions that read it.
  std::multimap<uint32_t, Term> assumed_;
  std::map<Ref, Answer> answers_;
};

}  // namespace modcheck
