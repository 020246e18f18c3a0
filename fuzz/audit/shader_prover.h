#pragma once

#include "oracle/prover/solver.h"
#include "targets/front/spirv/shader_model.h"

namespace modcheck {

/// A part of `--assume`.
struct ShaderAssumption {
  Term condition;
  /// What stands in it for the name of an array, or of two.
  std::vector<Term> elements;
};

/// Puts questions about a shader's model to the solver.
class ShaderProver {
 public:
  /// How far to follow a loop value: to what is known of it, to its value on entry as well, or also
  /// to all that the passes compute it from.
  enum class Reach : uint8_t { Facts, FirstPass, EveryPass };

  ShaderProver(ShaderModel& model, Solver& solver, const std::vector<ShaderAssumption>& assumed);

  /// The unknowns that these terms read, with those that their facts and addresses read.
  std::vector<const ShaderUnknown*> unknowns_of(std::vector<Term> terms,
                                          Reach reach = Reach::Facts) const;

  /// The goal, and what is assumed of the further inputs that a whole run toward it may read.
  Term for_whole_run(Term goal) const;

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
  Term known_of(const ShaderUnknown& unknown) const;
  /// The goal, and all that is known of its unknowns.
  Term closed(Term goal, bool exactly = false) const;
  Answer shrink(Term closed_goal, Answer answer) const;

  ShaderModel& model_;
  Solver& solver_;
  /// By input number, the assumptions that read it.
  std::multimap<uint32_t, Term> assumed_;
  /// The assumptions about two elements.
  std::vector<ShaderAssumption> relations_;
  /// What is assumed of all that has a fixed place.
  Term fixed_;
  std::map<Ref, Answer> answers_;
};

}  // namespace modcheck
