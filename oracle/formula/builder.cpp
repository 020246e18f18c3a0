#include "oracle/formula/builder.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "oracle/formula/lane.h"
#include "oracle/formula/semantics.h"

namespace modcheck {
namespace {

bool commutes(Op op) {
  return op == Op::Add || op == Op::Mul || op == Op::And || op == Op::Or || op == Op::Xor ||
         op == Op::Eq || op == Op::FAdd || op == Op::FMul || op == Op::FEq;
}

}  // namespace

Node Term::node() const { return builder_->formula_.nodes[ref_]; }

std::optional<BigInt> Term::constant() const {
  if (node().op != Op::Constant) return std::nullopt;
  return builder_->formula_.constants[node().index];
}

bool Term::is(int value) const {
  return node().op == Op::Constant && constant() == wrap(value, width());
}

Term Term::like(const BigInt& value) const { return builder_->constant(width(), value); }

Term Builder::input(int width, bool has_sign) {
  return intern({.op = Op::Input,
                 .from = has_sign ? Type::I64 : Type::U64,
                 .width = width,
                 .index = input_count_++});
}

Term Builder::constant(int width, const BigInt& value) {
  const auto [place, is_new] =
      known_constants_.try_emplace(wrap(value, width), formula_.constants.size());
  if (is_new) formula_.constants.push_back(place->first);
  return intern({.op = Op::Constant, .width = width, .index = place->second});
}

Term Builder::make(Op op, int width, const std::vector<Term>& operands, Type from, Type to) {
  Node node{.op = op, .from = from, .to = to, .width = width};
  std::ranges::transform(operands, node.args.begin(), &Term::ref);
  return add(node);
}

Term Builder::add(Node node) {
  if (commutes(node.op)) {
    const auto rank = [&](Ref ref) {
      return std::pair(formula_.nodes[ref].op == Op::Constant, ref);
    };
    if (rank(node.args[1]) < rank(node.args[0])) std::swap(node.args[0], node.args[1]);
  }
  if (const auto folded = fold(node)) return *folded;
  if (const auto simpler = simplify(node)) return *simpler;
  return intern(node);
}

Term Builder::intern(const Node& node) {
  const auto [place, is_new] = known_nodes_.try_emplace(node, formula_.nodes.size());
  if (is_new) formula_.nodes.push_back(node);
  return {this, place->second};
}

std::optional<Term> Builder::fold(const Node& node) {
  if (node.op == Op::Loose) return std::nullopt;
  std::array<const BigInt*, 3> operands{};
  for (int i = 0; i < arity(node.op); ++i) {
    const Node& operand = formula_.nodes[node.args[i]];
    if (operand.op != Op::Constant) return std::nullopt;
    operands[i] = &formula_.constants[operand.index];
  }
  BigInt value;
  compute(node, formula_.nodes[node.args[0]].width, operands, &value, 1);
  return constant(node.width, value);
}

std::vector<Term> Builder::import(const Formula& formula, std::vector<Term> inputs,
                                  const std::function<Term(Term)>& replace) {
  std::vector<Term> terms;
  for (Node node : formula.nodes) {
    if (node.op == Op::Input) {
      terms.push_back(node.index < inputs.size() ? inputs[node.index]
                                                 : input(node.width, is_signed(node.from)));
    } else if (node.op == Op::Constant) {
      terms.push_back(constant(node.width, formula.constants[node.index]));
    } else {
      for (int i = 0; i < arity(node.op); ++i) node.args[i] = terms[node.args[i]].ref();
      terms.push_back(replace ? replace(add(node)) : add(node));
    }
  }
  std::vector<Term> outputs;
  outputs.reserve(formula.outputs.size());
  for (const Ref output : formula.outputs) outputs.push_back(terms[output]);
  return outputs;
}

std::vector<Term> parts_of(const std::vector<Term>& terms) {
  std::unordered_set<Ref> seen;
  std::vector<Term> parts;
  const auto add = [&](Term term) {
    if (seen.insert(term.ref()).second) parts.push_back(term);
  };
  std::ranges::for_each(terms, add);
  for (size_t next = 0; next != parts.size(); ++next) {
    const Term part = parts[next];
    for (int i = 0; i < arity(part.node().op); ++i) add(part.operand(i));
  }
  std::ranges::sort(parts, {}, &Term::ref);
  return parts;
}

Formula Builder::extract(const std::vector<Term>& outputs) const {
  std::unordered_map<Ref, Ref> renamed;
  Formula result;
  for (const Term part : parts_of(outputs)) {
    Node node = part.node();
    for (int i = 0; i < arity(node.op); ++i) node.args[i] = renamed.at(node.args[i]);
    if (node.op == Op::Constant) {
      result.constants.push_back(formula_.constants[node.index]);
      node.index = result.constants.size() - 1;
    }
    renamed[part.ref()] = result.nodes.size();
    result.nodes.push_back(node);
  }
  for (const Term output : outputs) result.outputs.push_back(renamed.at(output.ref()));
  return result;
}

}  // namespace modcheck
