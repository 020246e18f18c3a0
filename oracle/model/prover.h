#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "oracle/model/model.h"
#include "oracle/prover/solver.h"

namespace modcheck {

/// Puts the questions about a model to the solver. Every proof goes through it.
class Prover {
 public:
  /// How far to follow a loop value: to what is known of it, to its value on entry as well, or also
  /// to all that the passes compute it from.
  enum class Reach : uint8_t { Facts, FirstPass, EveryPass };

  /// What stands between a model's answers and the findings.
  struct Confirmer {
    /// The causes that have been seen in real runs.
    std::function<std::set<uint32_t>()> seen;
    /// Runs an answer to this goal for real.
    std::function<void(Term goal, const Answer&)> run;
    /// The part of the full effort that the next question deserves.
    std::function<double()> share;
  };

  enum class Search : uint8_t {
    /// The claim has no cause but those that have been seen.
    Complete,
    Unsettled,
    /// The model can fail where a real run shows nothing new.
    Unconfirmed,
  };

  Prover(Model& model, Solver& solver, const std::vector<Assumption>& assumed = {});

  Model& model() const { return model_; }

  /// Impossible is a proof. Found may be no real run.
  Answer find(Term goal, double share = 1);
  /// Found is a real run, with the simplest values that a greedy search reaches.
  Answer find_exact(Term goal);
  /// Asks for one failure after another, and leaves out the causes that have been seen.
  Search list_causes(const Claim& claim, const Confirmer& confirmer);

  /// An answer with the same operands that also grants the first wish that can be granted.
  Answer preferring(Term goal, const Answer& answer, const std::vector<Term>& wishes);
  /// Brings the values of a Found answer toward zero.
  Answer simplified(Term goal, const Answer& answer);
  BigInt value_of(Term term, const Answer& answer) const;

  /// The unknowns that these terms read, with those that their facts and addresses read.
  std::vector<const Unknown*> unknowns_of(std::vector<Term> terms,
                                          Reach reach = Reach::Facts) const;
  /// The goal, and what is assumed of the further inputs that a whole run toward it may read.
  Term for_whole_run(Term goal) const;

 private:
  Term known_of(const Unknown& unknown) const;
  /// The goal, and all that is known of its unknowns.
  Term closed(Term goal, bool exactly = false) const;
  Answer ask(const Formula& question, double share);
  /// Asks about the goal's operands alone, whatever their place. Empty if it has none.
  std::optional<Answer> find_operands(Term goal, double share);
  Answer find_with_operands(Term goal, const Answer& operands, double share);
  Answer shrink(Term closed_goal, Answer answer) const;

  Model& model_;
  Solver& solver_;
  /// By the node of an input, the assumptions that read it.
  std::multimap<Ref, Term> assumed_;
  /// The assumptions about two elements.
  std::vector<Assumption> relations_;
  /// What is assumed of all that has a fixed place.
  Term fixed_;
  /// With the share that each was given.
  std::map<Formula, std::pair<Answer, double>> answers_;
};

/// Moves each value toward zero for as long as `fails` holds, which it does at first.
void shrink_values(std::vector<BigInt>& values, const std::vector<size_t>& movable,
                   const std::function<bool()>& fails);

}  // namespace modcheck
