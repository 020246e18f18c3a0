#include "oracle/model/prover.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "oracle/formula/evaluator.h"
#include "oracle/formula/lane.h"
#include "oracle/formula/rewriting.h"
#include "oracle/formula/terms.h"

namespace modcheck {

namespace {

using Role = Unknown::Role;

/// Each pair of reads that may be of one address costs a condition.
constexpr size_t kMostAliases = 400;
/// A simpler witness changes no verdict.
constexpr double kShareOfWishes = 0.1;

Term overlap(const Unknown& x, const Unknown& y) {
  const auto starts_within = [](const Unknown& inner, const Unknown& outer) {
    const Term distance = inner.offset.value() - outer.offset.value();
    return ult(distance, distance.like(outer.term.width() / 8));
  };
  return starts_within(x, y) | starts_within(y, x);
}

}  // namespace

Prover::Prover(Model& model, Solver& solver, const std::vector<Assumption>& assumed)
    : model_(model), solver_(solver), fixed_(model.builder.boolean(true)) {
  for (const auto& [condition, elements] : assumed) {
    if (elements.size() > 1) {
      relations_.push_back({condition, elements});
      continue;
    }
    // A question must not take in an element that it does not read: the element's address may come
    // from after a loop, and so bring the fact that the loop has ended.
    for (const Term input : inputs_of({elements.empty() ? condition : elements[0]}))
      assumed_.emplace(input.ref(), condition);
    if (elements.empty() || model[elements[0]].offset.value().constant())
      fixed_ = fixed_ & condition;
  }
}

std::vector<const Unknown*> Prover::unknowns_of(std::vector<Term> terms, Reach reach) const {
  std::map<Ref, const Unknown*> found;
  while (!terms.empty()) {
    for (const Term input : inputs_of(std::exchange(terms, {}))) {
      const Unknown& unknown = model_[input];
      if (!found.emplace(input.ref(), &unknown).second) continue;
      terms.push_back(unknown.fact);
      if (reach != Reach::Facts) terms.push_back(unknown.exact);
      if (reach == Reach::EveryPass && unknown.role == Role::LoopValue)
        terms.insert(terms.end(), {unknown.next, model_.loops[unknown.loop].repeats});
      if (unknown.offset) terms.push_back(*unknown.offset);
      // A computed index may come to an element that an assumption names.
      for (const auto& entry : assumed_) {
        if (!unknown.offset || unknown.offset->constant()) break;
        const Unknown& named = model_[{&model_.builder, entry.first}];
        if (named.offset && named.offset->constant() && named.memory == unknown.memory &&
            named.member == unknown.member)
          terms.push_back(named.term);
      }
      for (auto [entry, end] = assumed_.equal_range(input.ref()); entry != end; ++entry)
        terms.push_back(entry->second);
    }
  }
  return found | std::views::values | std::ranges::to<std::vector>();
}

Term Prover::for_whole_run(Term goal) const {
  for (const Unknown* unknown : unknowns_of({goal}, Reach::FirstPass))
    goal = goal & known_of(*unknown);
  return goal & fixed_;
}

Term Prover::known_of(const Unknown& unknown) const {
  Term known = unknown.fact;
  for (auto [entry, end] = assumed_.equal_range(unknown.term.ref()); entry != end; ++entry)
    known = known & entry->second;
  return known;
}

Term Prover::closed(Term goal, bool exactly) const {
  goal = goal & model_.given;
  const std::vector<const Unknown*> unknowns =
      unknowns_of({goal}, exactly ? Reach::FirstPass : Reach::Facts);
  const auto is_read = [&](Term element) {
    return std::ranges::contains(unknowns, element, &Unknown::term);
  };
  for (const Assumption& relation : relations_) {
    if (std::ranges::all_of(relation.elements, is_read)) goal = goal & relation.condition;
  }
  std::vector<const Unknown*> reads;
  size_t aliases = 0;
  for (const Unknown* unknown : unknowns) {
    goal = goal & known_of(*unknown);
    if (exactly) goal = goal & unknown->exact;
    if (!unknown->offset) continue;
    for (const Unknown* other : reads) {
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

Answer Prover::ask(const Formula& question, double share) {
  auto& [answer, spent] = answers_[question];
  if (answer.status == Answer::Status::Unknown && spent < share) {
    answer = solver_.find(question, share);
    spent = share;
  }
  return answer;
}

std::optional<Answer> Prover::find_operands(Term goal, double share) {
  std::set<Ref> reads_operands;
  for (const Term input : inputs_of({goal})) {
    if (model_[input].role == Role::Operand) goal = goal & model_[input].fact;
  }
  const std::vector<Term> parts = parts_of({goal});
  const auto reads = [&](Ref ref) { return reads_operands.contains(ref); };
  for (const Term part : parts) {
    const Node node = part.node();
    if (node.op == Op::Input
            ? model_[part].role == Role::Operand
            : std::ranges::any_of(std::span(node.args).first(arity(node.op)), reads))
      reads_operands.insert(part.ref());
  }
  if (!reads(goal.ref())) return std::nullopt;

  // Each largest part that reads no operand becomes an input. The inputs are numbered afresh, so
  // that the lanes of a vector put one and the same question.
  Builder alone;
  std::map<Ref, Term> copies;
  const auto copy_of = [&](Term term) {
    if (!copies.contains(term.ref())) {
      copies[term.ref()] = term.constant() ? alone.constant(term.width(), *term.constant())
                                           : alone.input(term.width(), is_signed(term.node().from));
    }
    return copies[term.ref()];
  };
  std::vector<Term> operands;
  for (const Term part : parts) {
    const Node node = part.node();
    if (!reads(part.ref())) continue;
    if (node.op == Op::Input) operands.push_back(part);
    std::vector<Term> arguments;
    arguments.reserve(3);
    for (int i = 0; i < arity(node.op); ++i) arguments.push_back(copy_of(part.operand(i)));
    if (node.op != Op::Input)
      copies[part.ref()] = alone.make(node.op, node.width, arguments, node.from, node.to);
  }
  const Answer found = ask(alone.extract({copy_of(goal)}), share);
  Answer answer{found.status, std::vector<BigInt>(model_.builder.input_count())};
  for (const Term operand : operands) {
    const uint32_t index = copy_of(operand).node().index;
    if (index < found.inputs.size()) answer.inputs[operand.node().index] = found.inputs[index];
  }
  return answer;
}

Answer Prover::find_with_operands(Term goal, const Answer& operands, double share) {
  Replacements values;
  const Term question = closed(goal);
  for (const Term input : inputs_of({question})) {
    if (model_[input].role == Role::Operand)
      values[input.ref()] = input.like(value_of(input, operands));
  }
  Answer answer = ask(model_.builder.extract({substitute(question, values)}), share);
  if (!answer.found()) return answer;
  answer.inputs.resize(std::max<size_t>(answer.inputs.size(), model_.builder.input_count()));
  for (const auto& [input, value] : values)
    answer.inputs[Term(&model_.builder, input).node().index] = value.constant().value();
  return answer;
}

Answer Prover::find(Term goal, double share) {
  if (const std::optional<Answer> operands = find_operands(goal, share)) {
    if (!operands->found()) return *operands;
    if (Answer answer = find_with_operands(goal, *operands, share); answer.found()) return answer;
  }
  return ask(model_.builder.extract({closed(goal)}), share);
}

Answer Prover::find_exact(Term goal) {
  const Term question = closed(goal, true);
  return shrink(question, find(question));
}

Prover::Search Prover::list_causes(const Claim& claim, const Confirmer& confirmer) {
  while (true) {
    const std::set<uint32_t> seen = confirmer.seen();
    Term goal = claim.fails;
    for (const uint32_t cause : seen) goal = goal & ~eq(claim.cause, cause);
    const Answer answer = find(goal, confirmer.share());
    if (!answer.found()) return answer.impossible() ? Search::Complete : Search::Unsettled;
    confirmer.run(goal, answer);
    if (confirmer.seen() == seen) return Search::Unconfirmed;
  }
}

Answer Prover::preferring(Term goal, const Answer& answer, const std::vector<Term>& wishes) {
  for (const Term wish : wishes) {
    if (value_of(wish, answer) != 0) break;
    if (Answer better = find_with_operands(goal & wish, answer, kShareOfWishes); better.found())
      return better;
  }
  return answer;
}

Answer Prover::simplified(Term goal, const Answer& answer) { return shrink(closed(goal), answer); }

Answer Prover::shrink(Term closed_goal, Answer answer) const {
  if (!answer.found()) return answer;
  const Formula formula = model_.builder.extract({closed_goal});
  std::vector<BigInt>& values = answer.inputs;
  std::vector<Node> inputs;
  std::ranges::copy_if(formula.nodes, std::back_inserter(inputs),
                       [](const Node& node) { return node.op == Op::Input; });
  const auto in_range = [&](const Node& input) {
    const BigInt bits = wrap(values[input.index], input.width);
    return is_signed(input.from) ? as_signed(bits, input.width) : bits;
  };
  std::vector<size_t> movable;
  for (const Node& input : inputs) values[movable.emplace_back(input.index)] = in_range(input);
  shrink_values(values, movable, [&] {
    const auto fits = [&](const Node& input) { return in_range(input) == values[input.index]; };
    return std::ranges::all_of(inputs, fits) && evaluate(formula, values)[0] != 0;
  });
  return answer;
}

BigInt Prover::value_of(Term term, const Answer& answer) const {
  return evaluate(model_.builder.extract({term}), answer.inputs)[0];
}

void shrink_values(std::vector<BigInt>& values, const std::vector<size_t>& movable,
                   const std::function<bool()>& fails) {
  constexpr int kMostPasses = 16;
  constexpr int kSmall = 16;
  bool moved = true;
  for (int pass = 0; moved && pass < kMostPasses; ++pass) {
    moved = false;
    for (const size_t index : movable) {
      BigInt& value = values[index];
      const auto try_value = [&](const BigInt& other) {
        if (abs(other) > abs(value) || (abs(other) == abs(value) && other <= value)) return false;
        const BigInt before = std::exchange(value, other);
        if (fails()) return moved = true;
        value = before;
        return false;
      };
      for (int small = 0; small <= kSmall && !try_value(small) && !try_value(-small); ++small) {
      }
      for (int k = LaneTraits<BigInt>::bit_length(abs(value)); k-- > 0;)
        try_value(value - sgn(value) * two_to(k));
    }
  }
}

}  // namespace modcheck
