#include "oracle/prover/float_abstraction.h"

#include "oracle/formula/division.h"
#include "oracle/formula/evaluator.h"
#include "oracle/formula/float_terms.h"

namespace modcheck {
namespace {

/// Congruence grows with the square of the number of uses.
constexpr size_t kMaxRelated = 48;

bool is_replaced(Op op, bool exact_arithmetic) {
  if (op == Op::FMod || op == Op::FRemainder || op == Op::FMulAdd) return true;
  return !exact_arithmetic && op >= Op::FAdd && op <= Op::FRoundAway;
}

}  // namespace

FloatAbstraction::FloatAbstraction(const Formula& original, bool exact_arithmetic) {
  std::vector<Node> input_nodes(original.input_count());
  for (const Node& node : original.nodes) {
    if (node.op == Op::Input) input_nodes[node.index] = node;
  }
  std::vector<Term> inputs;
  inputs.reserve(input_nodes.size());
  for (const Node& node : input_nodes) inputs.push_back(builder_.input(node.width));

  const auto replace = [&](Term term) {
    const Node node = term.node();
    if (!is_replaced(node.op, exact_arithmetic)) return term;
    FloatUse use{node.op, node.from, {}, builder_.input(node.width)};
    for (int i = 0; i < arity(node.op); ++i) use.operands.push_back(term.operand(i));
    return uses_.emplace_back(use).result;
  };
  goal_ = builder_.import(original, inputs, replace)[0];
  for (size_t i = 0; i < uses_.size(); ++i) {
    goal_ = goal_ & float_axioms(uses_[i]);
    for (size_t j = 0; j < i && i < kMaxRelated; ++j) {
      goal_ = goal_ & float_congruence(uses_[j], uses_[i]);
    }
  }
}

Formula FloatAbstraction::goal_without_reduction() const {
  Term goal = goal_;
  for (const FloatUse& use : uses_) {
    const Floats floats(use.type);
    if (use.op == Op::FMod)
      goal = goal & ult(floats.abs(use.operands[0]), floats.abs(use.operands[1]));
  }
  return builder_.extract({goal});
}

void FloatAbstraction::refine(std::span<const BigInt> model) {
  for (const FloatUse& use : uses_) {
    const std::vector<BigInt> values = evaluate(builder_.extract(use.operands), model);
    Term here = builder_.boolean(true);
    std::vector<Term> point;
    for (size_t i = 0; i < values.size(); ++i) {
      point.push_back(use.operands[i].like(values[i]));
      here = here & eq(use.operands[i], point.back());
    }
    goal_ =
        goal_ & (~here | same_value(use.type, use.result, Floats(use.type).apply(use.op, point)));
  }
}

}  // namespace modcheck
