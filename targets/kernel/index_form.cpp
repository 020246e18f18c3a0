#include "targets/kernel/index_form.h"

#include <algorithm>
#include <ranges>

#include "oracle/formula/evaluator.h"
#include "oracle/formula/lane.h"
#include "oracle/formula/terms.h"
#include "targets/kernel/unwrapping.h"

namespace modcheck {

namespace {

/// For the first thread of a typical launch, with the blocks' width and all else scaled.
BigInt value_in_launch(KernelModel& kernel, Term term, int width_scale, int other_scale) {
  // Rows are longer than blocks, and arrays longer than grids.
  constexpr int kBlock = 8;
  constexpr int kGrid = 16;
  constexpr int kParameter = 1 << 14;
  const Slots& slots = kernel.slots;
  std::vector<BigInt> inputs(kernel.model.builder.input_count());
  for (uint32_t slot = 0; slot < slots.count(); ++slot) {
    const bool is_extent = slot >= slots.block(0) && slot < slots.size();
    const int usual = !is_extent ? kParameter : slot < slots.grid(0) ? kBlock : kGrid;
    for (const Term input : inputs_of({kernel.values[slot]}))
      inputs[input.node().index] = usual * (slot == slots.block(0) ? width_scale : other_scale);
  }
  return evaluate(kernel.model.builder.extract({term}), inputs)[0];
}

/// True if the index is clamped or wrapped as the variable grows, so that one step may mislead.
bool is_folded(Term index, Term variable) {
  return std::ranges::any_of(parts_of({index}), [&](Term part) {
    return std::ranges::contains(std::array{Op::Select, Op::SRem, Op::URem}, part.node().op) &&
           std::ranges::contains(inputs_of({part.operand(0)}), variable);
  });
}

/// The number, or the multiple of the blocks' width, that a step is in ordinary launches.
std::optional<Term> plain_step(KernelModel& kernel, Term step) {
  const BigInt usual = typical_value(kernel, step);
  const BigInt scaled = value_in_launch(kernel, step, 3, 5);
  const Term width = kernel.number(kernel.slots.block(0));
  if (usual == 0) return std::nullopt;
  if (scaled == usual) return step.like(usual);
  if (scaled != 3 * usual || usual % typical_value(kernel, width) != 0) return std::nullopt;
  return width * step.like(usual / typical_value(kernel, width));
}

}  // namespace

const IndexForm::Digit* IndexForm::digit_of(Term place) const {
  const std::vector<Term> inputs = inputs_of({place});
  const auto found =
      inputs.empty() ? digits.end() : std::ranges::find(digits, inputs[0], &Digit::variable);
  return found == digits.end() ? nullptr : &*found;
}

Term through_loops(KernelModel& kernel, Term term) {
  while (true) {
    Replacements forms;
    for (const Term input : inputs_of({term})) {
      const Unknown& unknown = kernel.model[input];
      if (unknown.role == Unknown::Role::LoopResult && unknown.initial != Term())
        forms[input.ref()] = unknown.initial;
      if (unknown.role != Unknown::Role::LoopValue || !kernel.loops.contains(unknown.loop))
        continue;
      const Replacements& counters = kernel.loops[unknown.loop].counters;
      if (counters.contains(input.ref())) forms[input.ref()] = counters.at(input.ref());
    }
    if (forms.empty()) return term;
    term = substitute(term, forms);
  }
}

BigInt typical_value(KernelModel& kernel, Term term) { return value_in_launch(kernel, term, 1, 1); }

IndexForm form_of(KernelModel& kernel, Term index, const std::vector<Term>& variables) {
  Replacements at_start;
  for (const Term variable : variables) at_start[variable.ref()] = variable.like(0);
  Unwrapper unwrapper;
  IndexForm form{unwrapper.exact(substitute(index, at_start), true)};
  for (const Term variable : variables) {
    const auto at = [&](int value) {
      Replacements place = at_start;
      place[variable.ref()] = variable.like(value);
      return unwrapper.exact(substitute(index, place), true);
    };
    Term weight = LinearForm(at(1) - form.first).term();
    if (!weight.constant() && variable.width() > 1 && is_folded(index, variable))
      weight = plain_step(kernel, at(2) - at(1)).value_or(weight);
    if (const BigInt typical = typical_value(kernel, weight); typical != 0)
      form.digits.push_back({variable, weight, typical});
  }
  form.falls = !form.digits.empty() && std::ranges::all_of(form.digits, [](const auto& digit) {
    return digit.typical < 0;
  });
  for (IndexForm::Digit& digit : form.digits) {
    if (digit.typical < 0)
      digit = {digit.variable, LinearForm(-digit.weight).term(), -digit.typical};
  }
  std::ranges::stable_sort(form.digits, std::greater(), &IndexForm::Digit::typical);
  return form;
}

IndexForm form_of(KernelModel& kernel, Term index) {
  std::vector<Term> variables = inputs_of({kernel.block.begin(), kernel.block.end()});
  variables.append_range(inputs_of({kernel.thread.begin(), kernel.thread.end()}));
  for (const size_t loop : kernel.loops | std::views::keys)
    variables.push_back(kernel.model.loops[loop].pass);
  return form_of(kernel, through_loops(kernel, index), variables);
}

}  // namespace modcheck
