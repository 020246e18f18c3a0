#include "oracle/model/invariants.h"

#include <utility>

#include "oracle/formula/rewriting.h"
#include "oracle/formula/terms.h"

namespace modcheck {

namespace {

/// Drops the guesses that a counterexample breaks, until the rest support each other.
class Induction {
 public:
  Induction(Prover& prover, const std::vector<Term>& terms, const Guesser& guess)
      : prover_(prover), model_(prover.model()) {
    for (std::vector<Term> pending = terms; !pending.empty();) {
      for (const Unknown* value : prover.unknowns_of(std::exchange(pending, {}))) {
        if (value->role != Unknown::Role::LoopValue ||
            standing_[value->loop].contains(value->term.ref()))
          continue;
        const Guesses& own =
            standing_[value->loop][value->term.ref()] = {value->fact, guess(*value)};
        const Loop& loop = model_.loops[value->loop];
        if (!own.conditions.empty())
          pending.insert(pending.end(), {value->initial, value->next, loop.entered, loop.repeats});
      }
    }
  }

  std::vector<Term> run() {
    for (const auto& entry : standing_) suppose(entry.first);
    for (bool changed = true; changed;) {
      changed = false;
      for (const auto& entry : standing_) {
        const Loop& loop = model_.loops[entry.first];
        while (weaken(entry.first, loop.entered, &Unknown::initial) ||
               weaken(entry.first, loop.repeats, &Unknown::next))
          changed = true;
      }
    }
    return breaches_;
  }

 private:
  struct Guesses {
    /// What was known of the value before.
    Term fact;
    std::vector<Term> conditions;
  };

  void suppose(size_t loop) {
    for (const auto& [value, guesses] : standing_[loop]) {
      Unknown& unknown = model_[{&model_.builder, value}];
      unknown.invariants = guesses.conditions;
      unknown.fact = guesses.fact & (~model_.loops[loop].entered |
                                     conjunction(model_.builder, guesses.conditions));
    }
  }

  /// A value on entry reads only earlier unknowns, so no guess takes part in its own base case.
  bool weaken(size_t loop, Term when, Term Unknown::* state) {
    Replacements moved;
    for (const Term value : model_.loops[loop].values) moved[value.ref()] = model_[value].*state;
    Term all = model_.builder.boolean(true);
    for (const auto& entry : standing_[loop])
      all = all & conjunction(model_.builder, entry.second.conditions);
    all = substitute(all, moved);
    if (all.is(1)) return false;
    const Answer answer = prover_.find(when & ~all);
    if (answer.impossible()) return false;
    for (auto& entry : standing_[loop]) {
      std::erase_if(entry.second.conditions, [&](Term guess) {
        const Term there = substitute(guess, moved);
        const bool is_broken = answer.found() && prover_.value_of(there, answer) == 0;
        if (is_broken && state == &Unknown::next) breaches_.push_back(when & guess & ~there);
        return is_broken || !answer.found();
      });
    }
    suppose(loop);
    return true;
  }

  Prover& prover_;
  Model& model_;
  /// By loop, and by the node of each of its values that matter.
  std::map<size_t, std::map<Ref, Guesses>> standing_;
  std::vector<Term> breaches_;
};

}  // namespace

std::vector<Term> simple_guesses(const Unknown& value) {
  const Term x = value.term;
  const Term start = value.initial;
  if (x.width() == 1) return {eq(x, start), ~x};
  if (is_float(value.type)) return {};
  return {~slt(x, start), ~slt(start, x), ~ult(x, start), ~ult(start, x), ~negative(x), ~eq(x, 0)};
}

std::vector<Term> infer_invariants(Prover& prover, const std::vector<Term>& terms,
                                   const Guesser& guess) {
  return Induction(prover, terms, guess).run();
}

}  // namespace modcheck
