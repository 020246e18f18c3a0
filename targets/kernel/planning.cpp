#include "targets/kernel/planning.h"

#include <algorithm>

#include "oracle/errors.h"
#include "oracle/formula/terms.h"
#include "oracle/value.h"

namespace modcheck {

namespace {

/// The usual value comes first.
std::vector<Bits> usual_choices(KernelModel& kernel, uint32_t slot) {
  const Slots& slots = kernel.slots;
  if (slot >= slots.grid(0)) return {3, 1, 2, 7, 40};
  if (slot == slots.block(0)) {
    const Bits most = kernel.signature.most_threads.value_or(KernelModel::kMostThreadsInBlock);
    const Bits usual =
        kernel.plan.likely_block ? kernel.plan.likely_block->bits : std::min<Bits>(most, 64);
    return {usual, 1, 2, 3, 31, 32, 33, 96, 128, 256, most};
  }
  if (slot > slots.block(0)) return {2, 1, 3, 8};
  const Type type = slots.type(slot);
  if (kernel.signature.details[slot].is_truth) return {1, 0};
  std::vector<Bits> choices;
  for (const int number : {1, 0, 2, 3, 7, 64, 100, -1}) choices.push_back(from_int(type, number));
  choices.insert(choices.end(), {sign_bit(type) - 1, sign_bit(type)});
  return choices;
}

/// A mode, or a special launch, is picked by a number that the code compares it with.
std::vector<Bits> choices_for(KernelModel& kernel, uint32_t slot) {
  std::vector<Bits> choices = usual_choices(kernel, slot);
  const Bits most = slot < kernel.slots.block(0) ? all_ones(kernel.slots.type(slot))
                                                 : KernelModel::kMostThreadsInBlock;
  const std::vector<Term> own = inputs_of({kernel.values[slot]});
  std::vector<Term> terms;
  for (const KernelModel::Access& write : kernel.writes)
    terms.insert(terms.end(), {write.reached, write.value});
  for (const Term part : parts_of(terms)) {
    if (part.node().op != Op::Eq || !part.operand(1).constant()) continue;
    Term compared = part.operand(0);
    while (compared.node().op == Op::ZeroExtend || compared.node().op == Op::SignExtend)
      compared = compared.operand(0);
    if (compared == own.at(0))
      choices.push_back(part.operand(1).constant()->get_ui() & all_ones(kernel.slots.type(slot)));
  }
  std::erase_if(choices, [&](Bits choice) { return choice > most; });
  return choices;
}

}  // namespace

void make_plan(KernelModel& kernel, Prover& prover, const LaunchTerms& terms) {
  const Slots& slots = kernel.slots;
  LaunchPlan& plan = kernel.plan;
  plan.binding = kernel.binding.value();
  plan.place_names = slots.place_names();
  Builder& builder = kernel.model.builder;
  const Term zero = builder.constant(kUnbounded, 0);
  const Term size = kernel.size().operand(0);
  const bool size_is_chosen = terms.sizing == slots.size();

  Builder own;
  std::vector<Term> inputs(builder.input_count(), own.constant(1, 0));
  std::vector<Term> outputs{kernel.model.given, terms.size, terms.stride.value_or(zero)};
  for (const std::optional<Term>& count : terms.blocks) outputs.push_back(count.value_or(zero));
  for (uint32_t slot = 0; slot < slots.count(); ++slot) {
    const bool is_parameter = slot < slots.block(0);
    const bool is_operand = is_parameter && (kernel.signature.interface.parameters[slot].is_array ||
                                             plan.binding.b == slot);
    if (slot != slots.size()) outputs.push_back(is_operand ? zero : kernel.values[slot]);
    const bool is_length = is_parameter ? kernel.signature.details[slot].length_unit != 0
                                        : slot == slots.size() && !size_is_chosen;
    if (is_operand || is_length || kernel.values[slot].constant()) continue;
    const Term input = inputs_of({kernel.values[slot]}).at(0);
    // A value that is too large for the model's narrow input must not pass for a small one.
    const Term chosen = own.input(std::max(input.width(), width(slots.type(slot))));
    inputs[input.node().index] = trunc(chosen, input.width());
    const bool is_derived =
        slot >= slots.grid(0) && slot < slots.size() && terms.blocks[slot - slots.grid(0)];
    const std::vector<Bits> choices = choices_for(kernel, slot);
    plan.variables.push_back({{slots.name(slot), slots.type(slot), choices[0]},
                              slot,
                              terms.sizing == slot,
                              is_derived,
                              choices});
  }
  if (!size_is_chosen)
    outputs = substitute(outputs, {{size.ref(), trunc(terms.size, size.width())}});
  std::vector<Term> rules = own.import(builder.extract(outputs), inputs);
  for (const Term input : inputs) {
    if (input.node().op == Op::Truncate)
      rules[LaunchPlan::kIsValid] =
          rules[LaunchPlan::kIsValid] & eq(zext(input, input.operand(0).width()), input.operand(0));
  }
  plan.rules = own.extract(rules);

  if (const PlannedLaunch usual = plan_launch(plan, {}, 1); usual.is_valid && usual.size > 0) {
    for (size_t i = 0; i < plan.variables.size(); ++i)
      plan.variables[i].setting = usual.settings[i];
    return;
  }
  const Term is_not_empty = ~eq(size, 0);
  const Answer answer = prover.find(is_not_empty);
  if (answer.impossible())
    throw InputError("no launch of " + kernel.signature.label +
                     " has an element, keeps to the platform's limits and satisfies --assume, "
                     "--constant and --size: there is nothing to check");
  if (!answer.found())
    throw Unavailable("Z3 found no launch that satisfies --assume, --constant and --size");
  const Answer small = prover.preferring(
      is_not_empty, answer,
      {ult(size, size.like(1 << 12)), ult(size, size.like(PlannedLaunch::kLargestWhole))});
  for (LaunchPlan::Variable& variable : plan.variables)
    variable.setting.bits = prover.value_of(kernel.values[variable.slot], small).get_ui();
}

}  // namespace modcheck
