#include "oracle/model/counted_loops.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "oracle/formula/terms.h"
#include "oracle/model/invariants.h"

namespace modcheck {

namespace {

class Counting {
 public:
  Counting(Model& model, size_t number)
      : model_(model), builder_(model.builder), loop_(model.loops[number]) {
    for (const Term value : loop_.values) {
      const Term step = LinearForm(model[value].next - value).term();
      if (value != loop_.pass && value.width() > 1 && value.width() <= 64 && is_steady(step))
        steps_[value.ref()] = step;
    }
    const std::vector<Term> before = conjuncts_of(loop_.entered);
    for (const Term condition : conjuncts_of(loop_.repeats)) {
      if (std::ranges::contains(before, condition)) continue;
      (is_counted(condition) ? tests_ : other_tests_).push_back(condition);
    }
  }

  Replacements counters() const {
    Replacements forms;
    for (const Term counter : all_counters())
      forms[counter.ref()] = trunc(exact_value(counter, false), counter.width());
    return forms;
  }

  /// The facts that need no induction.
  void state_facts(size_t number) {
    const Term is_first = eq(loop_.pass, 0);
    went_on_ = is_first | substitute(conjunction(builder_, tests_), pass_before());
    Unknown& pass = model_[loop_.pass];
    pass.role = Unknown::Role::LoopValue;
    pass.fact = ~loop_.entered | went_on_;
    pass.exact = is_first;
    pass.loop = number;
    pass.initial = loop_.pass.like(0);
    pass.next = loop_.pass + loop_.pass.like(1);
    for (const Term value : loop_.values) model_[value].fact = ~is_first | model_[value].exact;
    loop_.values.push_back(loop_.pass);
    // A counter that never wraps ends its loop before the number of the pass can.
    pass.fact = pass.fact & ~ult(loop_.pass.like(two_to(64)), loop_.pass);
  }

  std::vector<Term> guesses(const Unknown& value) const {
    if (steps_.contains(value.term.ref())) return {};
    if (value.term != loop_.pass) {
      std::vector<Term> all = simple_guesses(value);
      all.push_back(value.exact);
      return all;
    }
    std::vector<Term> all;
    for (const Term counter : all_counters()) {
      for (const bool has_sign : {false, true}) all.push_back(never_wraps(counter, has_sign));
    }
    // A test for inequality or of a difference bounds a counter only together with earlier passes.
    for (const Term part : parts_of(tests_)) {
      const Op op = part.node().op;
      if ((op != Op::Eq && op != Op::Sub) || is_steady(part) || part.operand(0).width() == 1)
        continue;
      for (const bool has_sign : {false, true}) {
        for (const int side : {0, 1})
          all.push_back(~less(part.operand(side), part.operand(1 - side), has_sign));
      }
    }
    return all;
  }

  void conclude(Prover& prover, CountedLoop& counted) const {
    const std::vector<Term> standing = model_[loop_.pass].invariants;
    counted.is_reached = went_on_ & conjunction(builder_, standing);
    for (const Term counter : all_counters()) {
      if (std::ranges::contains(standing, never_wraps(counter, false)) ||
          std::ranges::contains(standing, never_wraps(counter, true))) {
        counted.ends = counted.ends ||
                       prover.find(loop_.repeats & eq(steps_.at(counter.ref()), 0)).impossible();
      } else {
        const Term wraps = eq(counter, counted.counters.at(counter.ref()));
        model_[counter].fact = model_[counter].fact & wraps;
        counted.is_reached = counted.is_reached & wraps;
      }
    }
    counted.ends = counted.ends || prover.find(loop_.repeats).impossible();
    // If what is known of a pass implies the same of the pass before, then all earlier ones went
    // on.
    Replacements earlier = pass_before();
    earlier[loop_.pass.ref()] = loop_.pass - loop_.pass.like(1);
    counted.is_exact =
        counted.ends && other_tests_.empty() &&
        prover.find(loop_.entered & ~eq(loop_.pass, 0) & ~substitute(counted.is_reached, earlier))
            .impossible();
  }

 private:
  std::vector<Term> all_counters() const {
    const auto term_of = [&](Ref ref) { return Term(&builder_, ref); };
    return steps_ | std::views::keys | std::views::transform(term_of) |
           std::ranges::to<std::vector>();
  }

  bool is_older(Term input) const { return input.node().index < loop_.first_input; }
  /// It is the same on every pass.
  bool is_steady(Term term) const {
    return std::ranges::none_of(parts_of({term}), [&](Term part) {
      return part.node().op == Op::Loose || (part.node().op == Op::Input && !is_older(part));
    });
  }
  bool is_counted(Term term) const {
    return std::ranges::none_of(parts_of({term}), [&](Term part) {
      return part.node().op == Op::Loose ||
             (part.node().op == Op::Input && !is_older(part) && !steps_.contains(part.ref()));
    });
  }

  Replacements pass_before() const {
    Replacements values;
    for (const Term counter : all_counters())
      values[counter.ref()] = counter - steps_.at(counter.ref());
    return values;
  }

  /// Any reading of the step is right modulo the width, but only one keeps the counter in range.
  Term exact_value(Term counter, bool has_sign) const {
    const Term step = steps_.at(counter.ref());
    const LinearForm form(step);
    const auto is_negative = [](const BigInt& number) { return number < 0; };
    const bool falls =
        step.constant() ? form.constant < 0
                        : std::ranges::all_of(form.coefficients | std::views::values, is_negative);
    const Term way =
        zext(loop_.pass, kUnbounded) * zext(falls ? LinearForm(-step).term() : step, kUnbounded);
    return apply(falls ? Op::Sub : Op::Add, extend(model_[counter].initial, kUnbounded, has_sign),
                 way);
  }

  Term never_wraps(Term counter, bool has_sign) const {
    return eq(extend(counter, kUnbounded, has_sign), exact_value(counter, has_sign));
  }

  Model& model_;
  Builder& builder_;
  Loop& loop_;
  Replacements steps_;
  /// The conditions for another pass that depend on the counters alone, and the rest.
  std::vector<Term> tests_;
  std::vector<Term> other_tests_;
  Term went_on_;
};

}  // namespace

std::map<size_t, CountedLoop> find_counters(Model& model, const std::vector<size_t>& loops) {
  std::map<size_t, CountedLoop> counted;
  for (const size_t loop : loops)
    counted[loop] = {Counting(model, loop).counters(), model.builder.boolean(true)};
  return counted;
}

std::vector<Term> count_passes(Prover& prover, std::map<size_t, CountedLoop>& loops) {
  Model& model = prover.model();
  std::map<size_t, Counting> countings;
  std::vector<Term> values;
  for (const size_t loop : loops | std::views::keys) {
    countings.try_emplace(loop, model, loop).first->second.state_facts(loop);
    values.append_range(model.loops[loop].values);
  }
  const std::vector<Term> breaches = infer_invariants(prover, values, [&](const Unknown& value) {
    return countings.at(value.loop).guesses(value);
  });
  for (auto& [loop, counted] : loops) countings.at(loop).conclude(prover, counted);
  return breaches;
}

}  // namespace modcheck
