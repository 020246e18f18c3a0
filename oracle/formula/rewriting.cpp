#include "oracle/formula/rewriting.h"

#include <algorithm>
#include <bitset>
#include <functional>
#include <ranges>
#include <set>
#include <unordered_map>

#include "oracle/formula/lane.h"
#include "oracle/formula/terms.h"

namespace modcheck {

namespace {

constexpr size_t kMostAtoms = 10;
constexpr size_t kMostConnectives = 200;
using TruthTable = std::bitset<size_t{1} << kMostAtoms>;

bool is_connective(Term term) {
  const Op op = term.node().op;
  return term.width() == 1 && (op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Select);
}

TruthTable column_of(size_t atom) {
  static const auto kColumns = [] {
    std::array<TruthTable, kMostAtoms> columns;
    for (size_t i = 0; i < kMostAtoms; ++i) {
      for (size_t row = 0; row < columns[i].size(); ++row) columns[i][row] = (row >> i & 1) != 0;
    }
    return columns;
  }();
  return kColumns[atom];
}

/// Works out a condition for each choice of the atoms that its connectives join.
class Tabulator {
 public:
  /// Empty if the condition is too large.
  std::optional<TruthTable> table_of(Term term) {
    if (const auto known = tables_.find(term.ref()); known != tables_.end()) return known->second;
    if (term.constant()) return term.is(0) ? TruthTable() : ~TruthTable();
    if (!is_connective(term)) {
      if (atoms.size() == kMostAtoms) return std::nullopt;
      atoms.push_back(term);
      return tables_[term.ref()] = column_of(atoms.size() - 1);
    }
    if (++connectives_ > kMostConnectives) return std::nullopt;
    const Op op = term.node().op;
    std::array<TruthTable, 3> of;
    for (int i = 0; i < arity(op); ++i) {
      const std::optional<TruthTable> operand = table_of(term.operand(i));
      if (!operand) return std::nullopt;
      of[i] = *operand;
    }
    return tables_[term.ref()] = op == Op::And   ? of[0] & of[1]
                                 : op == Op::Or  ? of[0] | of[1]
                                 : op == Op::Xor ? of[0] ^ of[1]
                                                 : (of[0] & of[1]) | (~of[0] & of[2]);
  }

  std::vector<Term> atoms;

 private:
  std::map<Ref, TruthTable> tables_;
  size_t connectives_ = 0;
};

}  // namespace

std::vector<Term> substitute(const std::vector<Term>& terms, const Replacements& replacements) {
  std::unordered_map<Ref, Term> changed(replacements.begin(), replacements.end());
  const auto now = [&](Term term) {
    const auto found = changed.find(term.ref());
    return found == changed.end() ? term : found->second;
  };
  for (const Term part : parts_of(terms)) {
    const Node node = part.node();
    std::vector<Term> operands;
    bool differs = false;
    for (int i = 0; i < arity(node.op); ++i)
      differs |= operands.emplace_back(now(part.operand(i))) != part.operand(i);
    if (differs && !changed.contains(part.ref()))
      changed[part.ref()] = part.builder().make(node.op, node.width, operands, node.from, node.to);
  }
  std::vector<Term> results;
  std::ranges::transform(terms, std::back_inserter(results), now);
  return results;
}

Term substitute(Term term, const Replacements& replacements) {
  return substitute(std::vector{term}, replacements)[0];
}

std::vector<Term> inputs_of(const std::vector<Term>& terms) {
  std::vector<Term> inputs = parts_of(terms);
  std::erase_if(inputs, [](Term part) { return part.node().op != Op::Input; });
  return inputs;
}

std::vector<Term> conjuncts_of(Term condition) {
  std::set<Ref> seen;
  std::vector<Term> conjuncts;
  for (std::vector pending{condition}; !pending.empty();) {
    const Term term = pending.back();
    pending.pop_back();
    if (term.is(1) || !seen.insert(term.ref()).second) continue;
    if (term.node().op == Op::And) {
      pending.insert(pending.end(), {term.operand(0), term.operand(1)});
    } else {
      conjuncts.push_back(term);
    }
  }
  std::ranges::sort(conjuncts, {}, &Term::ref);
  return conjuncts;
}

Term conjunction(Builder& builder, const std::vector<Term>& conditions) {
  return std::ranges::fold_left(conditions, builder.boolean(true), std::bit_and());
}

Term without_idle_parts(Term condition) {
  Tabulator tabulator;
  const std::optional<TruthTable> table = tabulator.table_of(condition);
  if (!table) return condition;
  if (table->all() || table->none()) return condition.like(table->all() ? 1 : 0);
  Replacements idle;
  for (size_t i = 0; i < tabulator.atoms.size(); ++i) {
    if (((*table & column_of(i)) >> (size_t{1} << i)) == (*table & ~column_of(i)))
      idle[tabulator.atoms[i].ref()] = condition.like(0);
  }
  // An atom may also lie inside another, where it does matter.
  const auto rebuilt = [&](this const auto& self, Term term) -> Term {
    if (idle.contains(term.ref())) return idle.at(term.ref());
    if (!is_connective(term)) return term;
    std::vector<Term> operands;
    operands.reserve(3);
    for (int i = 0; i < arity(term.node().op); ++i) operands.push_back(self(term.operand(i)));
    return idle[term.ref()] = term.builder().make(term.node().op, 1, operands);
  };
  return idle.empty() ? condition : rebuilt(condition);
}

LinearForm::LinearForm(Term term) : builder(&term.builder()), width(term.width()) {
  // Operands come before their users, so the newest part has all of its factor.
  for (std::map<Ref, BigInt> pending{{term.ref(), 1}}; !pending.empty();) {
    const auto entry = pending.extract(std::prev(pending.end()));
    const Term part(builder, entry.key());
    const BigInt& factor = entry.mapped();
    const Op op = part.node().op;
    const auto take = [&](int operand, const BigInt& times) {
      pending[part.operand(operand).ref()] += factor * times;
    };
    const auto is_wide = [&](Term other) {
      return other.width() == kUnbounded || (width != kUnbounded && other.width() >= width);
    };
    const std::optional<BigInt> right = arity(op) == 2 ? part.operand(1).constant() : std::nullopt;
    if (op == Op::Constant) {
      constant += factor * part.constant().value();
    } else if (op == Op::Add || op == Op::Sub) {
      take(0, 1);
      take(1, op == Op::Add ? 1 : -1);
    } else if (op == Op::Mul && right) {
      take(0, *right);
    } else if (op == Op::Shl && right && *right < part.width()) {
      take(0, two_to(static_cast<int>(right->get_si())));
    } else if ((op == Op::Truncate || op == Op::ZeroExtend || op == Op::SignExtend) &&
               is_wide(part.operand(0))) {
      take(0, 1);
    } else {
      coefficients[(part.width() == width ? part : trunc(part, width)).ref()] += factor;
    }
  }
  for (BigInt& number : coefficients | std::views::values)
    number = as_signed(wrap(number, width), width);
  std::erase_if(coefficients, [](const auto& entry) { return entry.second == 0; });
  constant = as_signed(wrap(constant, width), width);
}

Term LinearForm::term() const {
  Term sum = builder->constant(width, 0);
  for (const auto& [atom, coefficient] : coefficients)
    sum = sum + Term(builder, atom) * sum.like(coefficient);
  return sum + sum.like(constant);
}

std::optional<LinearForm> LinearForm::divided_by(const BigInt& divisor) const {
  LinearForm quotient = *this;
  bool is_exact = constant % divisor == 0;
  quotient.constant /= divisor;
  for (BigInt& coefficient : quotient.coefficients | std::views::values) {
    is_exact = is_exact && coefficient % divisor == 0;
    coefficient /= divisor;
  }
  return is_exact ? std::optional(quotient) : std::nullopt;
}

}  // namespace modcheck
