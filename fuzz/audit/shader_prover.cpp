#include "fuzz/audit/shader_prover.h"

#include "oracle/formula/evaluator.h"
#include "oracle/formula/lane.h"
#include "oracle/formula/terms.h"
#include "targets/front/spirv/relaxed_precision.h"

namespace modcheck {

namespace {

using Role = ShaderUnknown::Role;

/// Each pair of reads that may be of one address costs a condition.
constexpr size_t kMostAliases = 400;

/// Guesses at what holds of a loop value `x` on every pass.
std::vector<Term> guesses(const ShaderUnknown& value, Term x) {
  const Term start = value.initial;
  if (x.width() == 1) return {eq(x, start), ~x};
  if (is_float(value.type)) return {};
  std::vector all{~slt(x, start), ~slt(start, x), ~ult(x, start),
                  ~ult(start, x), ~negative(x),   ~eq(x, 0)};
  if (value.is_relaxed) all.push_back(~exceeds_relaxed_range(x, value.type));
  return all;
}

Term overlap(const ShaderUnknown& x, const ShaderUnknown& y) {
  const auto starts_within = [](const ShaderUnknown& inner, const ShaderUnknown& outer) {
    const Term distance = inner.offset.value() - outer.offset.value();
    return ult(distance, distance.like(outer.term.width() / 8));
  };
  return starts_within(x, y) | starts_within(y, x);
}

}  // namespace

ShaderProver::ShaderProver(ShaderModel& model, Solver& solver,
                           const std::vector<ShaderAssumption>& assumed)
    : model_(model), solver_(solver), fixed_(model.builder.boolean(true)) {
  for (const auto& [condition, elements] : assumed) {
    if (elements.size() > 1) {
      relations_.push_back({condition, elements});
      continue;
    }
    // A question must not take in an element that it does not read: the element's address may come
    // from after a loop, and so bring the fact that the loop has ended.
    for (const Term part : parts_of({elements.empty() ? condition : elements[0]})) {
      if (part.node().op == Op::Input) assumed_.emplace(part.node().index, condition);
    }
    if (elements.empty() || model.unknowns[elements[0].node().index].offset.value().constant())
      fixed_ = fixed_ & condition;
  }
}

std::vector<const ShaderUnknown*> ShaderProver::unknowns_of(std::vector<Term> terms, Reach reach) const {
  std::map<uint32_t, const ShaderUnknown*> found;
  while (!terms.empty()) {
    for (const Term part : parts_of(std::exchange(terms, {}))) {
      const uint32_t index = part.node().index;
      if (part.node().op != Op::Input || !found.emplace(index, &model_.unknowns[index]).second)
        continue;
      const ShaderUnknown& unknown = model_.unknowns[index];
      terms.push_back(unknown.fact);
      if (reach != Reach::Facts) terms.push_back(unknown.exact);
      if (reach == Reach::EveryPass && unknown.role == Role::LoopValue)
        terms.insert(terms.end(), {unknown.next, model_.loops[unknown.loop].repeats});
      if (unknown.offset) terms.push_back(*unknown.offset);
      // A computed index may come to an element that an assumption names.
      for (const auto& entry : assumed_) {
        if (!unknown.offset || unknown.offset->constant()) break;
        const ShaderUnknown& named = model_.unknowns[entry.first];
        if (named.offset && named.offset->constant() && named.memory == unknown.memory &&
            named.member == unknown.member)
          terms.push_back(named.term);
      }
      for (auto [entry, end] = assumed_.equal_range(index); entry != end; ++entry)
        terms.push_back(entry->second);
    }
  }
  std::vector<const ShaderUnknown*> unknowns;
  unknowns.reserve(found.size());
  for (const auto& entry : found) unknowns.push_back(entry.second);
  return unknowns;
}

Term ShaderProver::for_whole_run(Term goal) const {
  for (const ShaderUnknown* unknown : unknowns_of({goal}, Reach::FirstPass))
    goal = goal & known_of(*unknown);
  return goal & fixed_;
}

Term ShaderProver::known_of(const ShaderUnknown& unknown) const {
  Term known = unknown.fact;
  for (auto [entry, end] = assumed_.equal_range(unknown.term.node().index); entry != end; ++entry)
    known = known & entry->second;
  return known;
}

Term ShaderProver::closed(Term goal, bool exactly) const {
  const std::vector<const ShaderUnknown*> unknowns =
      unknowns_of({goal}, exactly ? Reach::FirstPass : Reach::Facts);
  const auto is_read = [&](Term element) {
    return std::ranges::count(unknowns, element, &ShaderUnknown::term) > 0;
  };
  for (const ShaderAssumption& relation : relations_) {
    if (std::ranges::all_of(relation.elements, is_read)) goal = goal & relation.condition;
  }
  std::vector<const ShaderUnknown*> reads;
  size_t aliases = 0;
  for (const ShaderUnknown* unknown : unknowns) {
    goal = goal & known_of(*unknown);
    if (exactly) goal = goal & unknown->exact;
    if (!unknown->offset) continue;
    for (const ShaderUnknown* other : reads) {
      if (other->memory != unknown->memory) continue;
      const bool are_alike = other->term.width() == unknown->term.width();
      const Term meet =
          are_alike ? eq(*unknown->offset, *other->offset) : overlap(*unknown, *other);
      if (meet.is(0)) continue;
      if (++aliases > kMostAliases) {
        if (exactly) return goal.like(0);
      } else if (are_alike) {
        goal = goal & (~meet | eq(other->term, unknown->term));
      } else if (exactly) {
        goal = goal & ~meet;
      }
    }
    reads.push_back(unknown);
  }
  return goal;
}

const Answer& ShaderProver::find(Term goal) {
  const Term question = closed(goal);
  const auto [place, is_new] = answers_.try_emplace(question.ref());
  if (is_new) place->second = solver_.find(model_.builder.extract({question}));
  return place->second;
}

Answer ShaderProver::find_exact(Term goal) {
  const Term question = closed(goal, true);
  return shrink(question, find(question));
}

Answer ShaderProver::simplified(Term goal, const Answer& answer) {
  return shrink(closed(goal), answer);
}

Answer ShaderProver::shrink(Term closed_goal, Answer answer) const {
  if (!answer.found()) return answer;
  const Formula formula = model_.builder.extract({closed_goal});
  for (bool moved = true; moved;) {
    moved = false;
    for (const Node& input : formula.nodes) {
      if (input.op != Op::Input) continue;
      BigInt& value = answer.inputs[input.index];
      const BigInt old = is_signed(input.from) ? as_signed(wrap(value, input.width), input.width)
                                               : wrap(value, input.width);
      for (const BigInt& simpler : std::vector<BigInt>{0, 1, -1, 2, old / 256, old / 2}) {
        value = simpler;
        if (abs(simpler) < abs(old) && (simpler >= 0 || is_signed(input.from)) &&
            evaluate(formula, answer.inputs)[0] != 0)
          break;
        value = old;
      }
      moved = moved || value != old;
    }
  }
  return answer;
}

BigInt ShaderProver::value_of(Term term, const Answer& answer) const {
  return evaluate(model_.builder.extract({term}), answer.inputs)[0];
}

void ShaderProver::infer_invariants(const std::vector<Term>& terms) {
  // By loop, its values that matter, each with the numbers of the guesses that still stand.
  std::map<size_t, std::map<ShaderUnknown*, std::set<size_t>>> standing;
  for (std::vector<Term> pending = terms; !pending.empty();) {
    for (const ShaderUnknown* read : unknowns_of(std::exchange(pending, {}))) {
      ShaderUnknown* value = &model_.unknowns[read->term.node().index];
      if (value->role != Role::LoopValue || standing[value->loop].contains(value)) continue;
      std::set<size_t>& numbers = standing[value->loop][value];
      while (numbers.size() < guesses(*value, value->term).size()) numbers.insert(numbers.size());
      const ShaderLoop& loop = model_.loops[value->loop];
      if (!numbers.empty())
        pending.insert(pending.end(), {value->initial, value->next, loop.entered, loop.repeats});
    }
  }
  const auto holds = [](const ShaderUnknown& value, const std::set<size_t>& numbers, Term x) {
    const std::vector<Term> all = guesses(value, x);
    Term every = x.builder().boolean(true);
    for (const size_t i : numbers) every = every & all[i];
    return every;
  };
  const auto suppose = [&](size_t loop) {
    for (auto& [value, numbers] : standing[loop])
      value->fact = ~model_.loops[loop].entered | holds(*value, numbers, value->term);
  };
  // Drops the guesses that one counterexample breaks. A value on entry reads only earlier unknowns,
  // so no guess takes part in its own base case.
  const auto weaken = [&](size_t loop, Term when, Term ShaderUnknown::* state) {
    Term all = model_.builder.boolean(true);
    for (auto& [value, numbers] : standing[loop]) all = all & holds(*value, numbers, value->*state);
    if (all.is(1)) return false;
    const Answer& answer = find(when & ~all);
    if (answer.impossible()) return false;
    for (auto& entry : standing[loop]) {
      const std::vector<Term> each = guesses(*entry.first, entry.first->*state);
      std::erase_if(entry.second,
                    [&](size_t i) { return !answer.found() || value_of(each[i], answer) == 0; });
    }
    suppose(loop);
    return true;
  };
  for (const auto& entry : standing) suppose(entry.first);
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& entry : standing) {
      const ShaderLoop& loop = model_.loops[entry.first];
      while (weaken(entry.first, loop.entered, &ShaderUnknown::initial) ||
             weaken(entry.first, loop.repeats, &ShaderUnknown::next))
        changed = true;
    }
  }
}

}  // namespace modcheck
