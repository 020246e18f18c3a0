#include "targets/kernel/index_form.h"

#include <algorithm>
#include <ranges>

#include "oracle/formula/evaluator.h"
#include "oracle/formula/lane.h"
#include "oracle/formula/terms.h"

namespace modcheck {

namespace {

/// The term as it would be if nothing wrapped.
Term unwrapped(Term term, bool has_sign, std::map<Ref, Term>& known) {
  if (const auto found = known.find(term.ref()); found != known.end()) return found->second;
  const auto of = [&](int i) { return unwrapped(term.operand(i), has_sign, known); };
  const Op op = term.node().op;
  const std::optional<BigInt> count = op == Op::Shl ? term.operand(1).constant() : std::nullopt;
  Term exact;
  if (op == Op::Add || op == Op::Sub) {
    const Term left = of(0);
    exact = apply(op, left, of(1));
  } else if (op == Op::Mul) {
    const Term left = of(0);
    exact = expanded_product(left, of(1));
  } else if (count && *count < term.width()) {
    exact = of(0);
    exact = exact * exact.like(two_to(static_cast<int>(count->get_si())));
  } else if (op == Op::Truncate || op == Op::ZeroExtend || op == Op::SignExtend) {
    exact = unwrapped(term.operand(0), op == Op::Truncate ? has_sign : op == Op::SignExtend, known);
  } else {
    exact = extend(term, kUnbounded, op == Op::Constant || (op == Op::Input ? is_signed(term.node().from) : has_sign));
  }
  return known[term.ref()] = exact;
}

}  // namespace

const IndexForm::Digit* IndexForm::digit_of(Term place) const {
  const std::vector<Term> inputs = inputs_of({place});
  const auto found = inputs.empty() ? digits.end() : std::ranges::find(digits, inputs[0], &Digit::variable);
  return found == digits.end() ? nullptr : &*found;
}

Term expanded_product(Term x, Term y) {
  constexpr size_t kMostTerms = 16;
  const LinearForm left(x);
  const LinearForm right(y);
  if (left.coefficients.size() * right.coefficients.size() > kMostTerms) return x * y;
  Term sum = x * x.like(right.constant) + (y - y.like(right.constant)) * y.like(left.constant);
  for (const auto& [one, times] : left.coefficients) {
    for (const auto& [other, more] : right.coefficients)
      sum = sum + Term(left.builder, one) * Term(left.builder, other) * x.like(times * more);
  }
  return LinearForm(sum).term();
}

Term through_loops(KernelModel& kernel, Term term) {
  while (true) {
    Replacements forms;
    for (const Term input : inputs_of({term})) {
      const Unknown& unknown = kernel.model[input];
      if (unknown.role == Unknown::Role::LoopResult && unknown.initial != Term()) forms[input.ref()] = unknown.initial;
      if (unknown.role != Unknown::Role::LoopValue || !kernel.loops.contains(unknown.loop)) continue;
      const Replacements& counters = kernel.loops[unknown.loop].counters;
      if (counters.contains(input.ref())) forms[input.ref()] = counters.at(input.ref());
    }
    if (forms.empty()) return term;
    term = substitute(term, forms);
  }
}

BigInt typical_value(KernelModel& kernel, Term term) {
  // Rows are longer than blocks, and arrays longer than grids.
  constexpr int kBlock = 8;
  constexpr int kGrid = 16;
  constexpr int kParameter = 1 << 14;
  const Slots& slots = kernel.slots;
  std::vector<BigInt> inputs(kernel.model.builder.input_count());
  for (uint32_t slot = 0; slot < slots.count(); ++slot) {
    const bool is_extent = slot >= slots.block(0) && slot < slots.size();
    for (const Term input : inputs_of({kernel.values[slot]}))
      inputs[input.node().index] = !is_extent ? kParameter : slot < slots.grid(0) ? kBlock : kGrid;
  }
  return evaluate(kernel.model.builder.extract({term}), inputs)[0];
}

IndexForm form_of(KernelModel& kernel, Term index, const std::vector<Term>& variables) {
  Replacements at_start;
  for (const Term variable : variables) at_start[variable.ref()] = variable.like(0);
  std::map<Ref, Term> known;
  IndexForm form{LinearForm(unwrapped(substitute(index, at_start), true, known)).term()};
  for (const Term variable : variables) {
    Replacements at_one = at_start;
    at_one[variable.ref()] = variable.like(1);
    const Term weight = LinearForm(unwrapped(substitute(index, at_one), true, known) - form.first).term();
    if (const BigInt typical = typical_value(kernel, weight); typical != 0) form.digits.push_back({variable, weight, typical});
  }
  form.falls = !form.digits.empty() && std::ranges::all_of(form.digits, [](const auto& digit) { return digit.typical < 0; });
  for (IndexForm::Digit& digit : form.digits) {
    if (digit.typical < 0) digit = {digit.variable, LinearForm(-digit.weight).term(), -digit.typical};
  }
  std::ranges::stable_sort(form.digits, std::greater(), &IndexForm::Digit::typical);
  return form;
}

IndexForm form_of(KernelModel& kernel, Term index) {
  std::vector<Term> variables = inputs_of({kernel.block.begin(), kernel.block.end()});
  variables.append_range(inputs_of({kernel.thread.begin(), kernel.thread.end()}));
  for (const size_t loop : kernel.loops | std::views::keys) variables.push_back(kernel.model.loops[loop].pass);
  return form_of(kernel, through_loops(kernel, index), variables);
}

}  // namespace modcheck
