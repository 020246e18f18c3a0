#include "targets/kernel/size.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "oracle/formula/terms.h"
#include "targets/kernel/index_form.h"

namespace modcheck {

namespace {

std::vector<Term> write_conditions(KernelModel& kernel) {
  std::vector<Term> conditions;
  for (const KernelModel::Access& write : kernel.writes) {
    conditions.push_back(write.reached);
    for (const size_t loop : write.loops) conditions.push_back(kernel.model.loops[loop].repeats);
  }
  return conditions;
}

std::optional<uint32_t> slot_of(const KernelModel& kernel, const Unknown& unknown) {
  if (unknown.term == kernel.size().operand(0)) return kernel.slots.size();
  if (unknown.role != Unknown::Role::Input || is_float(unknown.type)) return std::nullopt;
  const auto found = std::ranges::find(kernel.values, unknown.term);
  return found == kernel.values.end() ? std::nullopt
                                      : std::optional<uint32_t>(found - kernel.values.begin());
}

std::vector<Term> write_indices(KernelModel& kernel) {
  return {std::from_range, kernel.writes | std::views::transform(&KernelModel::Access::index)};
}

/// Whether and where the kernel writes.
std::vector<Term> write_places(KernelModel& kernel) {
  std::vector<Term> terms = write_conditions(kernel);
  terms.append_range(write_indices(kernel));
  return terms;
}

/// The parameters that these terms compare with the thread's place.
std::vector<uint32_t> compared_slots(KernelModel& kernel, const std::vector<Term>& terms) {
  std::set<uint32_t> slots;
  for (const Term part : parts_of(terms)) {
    const Op op = part.node().op;
    if (op != Op::Eq && op != Op::ULess && op != Op::SLess) continue;
    // An equality ends a loop, but elsewhere it only picks out a case.
    const auto is_counter = [&](Term input) {
      return kernel.model[input].role == Unknown::Role::LoopValue;
    };
    if (op == Op::Eq && std::ranges::none_of(inputs_of({part}), is_counter)) continue;
    const std::vector<Term> inputs = inputs_of({through_loops(kernel, part)});
    const auto is_data = [&](Term input) {
      return kernel.model[input].role == Unknown::Role::Operand;
    };
    const auto is_uniform = [&](Term input) { return kernel.is_uniform(input); };
    if (std::ranges::any_of(inputs, is_data) || std::ranges::all_of(inputs, is_uniform)) continue;
    for (const Term input : inputs) {
      if (const std::optional<uint32_t> slot = slot_of(kernel, kernel.model[input]))
        slots.insert(*slot);
    }
  }
  // Where a kernel heeds both a count and its buffers' length, the two are equal.
  if (slots.size() > 1) slots.erase(kernel.slots.size());
  return {std::from_range, slots};
}

}  // namespace

std::vector<uint32_t> bounding_slots(KernelModel& kernel) {
  const std::vector<uint32_t> guarding = compared_slots(kernel, write_conditions(kernel));
  return guarding.empty() ? compared_slots(kernel, write_indices(kernel)) : guarding;
}

std::vector<uint32_t> placing_parameters(KernelModel& kernel) {
  std::vector<uint32_t> slots;
  for (const Term input : inputs_of(write_places(kernel))) {
    const std::optional<uint32_t> slot = slot_of(kernel, kernel.model[input]);
    if (slot && *slot < kernel.slots.block(0)) slots.push_back(*slot);
  }
  return slots;
}

std::vector<uint32_t> idle_parameters(KernelModel& kernel) {
  Solver solver({});
  const Prover prover(kernel.model, solver);
  std::vector<Term> terms = write_conditions(kernel);
  for (const KernelModel::Access& write : kernel.writes)
    terms.insert(terms.end(), {write.index, write.value});
  const std::vector<const Unknown*> read = prover.unknowns_of(terms, Prover::Reach::EveryPass);
  std::vector<uint32_t> idle;
  for (uint32_t slot = 0; slot < kernel.slots.block(0); ++slot) {
    const Term value = kernel.values[slot];
    if (value.node().op == Op::Input && slot_of(kernel, kernel.model[value]) &&
        !std::ranges::contains(read, value, &Unknown::term))
      idle.push_back(slot);
  }
  return idle;
}

bool is_read_as_unsigned(KernelModel& kernel, uint32_t slot) {
  std::vector<Term> terms = write_conditions(kernel);
  for (const Check& check : kernel.checks) terms.push_back(check.site);
  // The parameter, and what is computed from it at its own width.
  std::set<Ref> alike{kernel.values[slot].ref()};
  bool is_unsigned = false;
  for (const Term part : parts_of(terms)) {
    const Node node = part.node();
    if (std::ranges::none_of(node.args | std::views::take(arity(node.op)),
                             [&](Ref operand) { return alike.contains(operand); }))
      continue;
    if (std::ranges::contains(std::array{Op::SLess, Op::SignExtend, Op::AShr, Op::SDiv, Op::SRem},
                              node.op))
      return false;
    is_unsigned = is_unsigned || node.op == Op::ULess || node.op == Op::ZeroExtend;
    if (part.width() == kernel.values[slot].width()) alike.insert(part.ref());
  }
  return is_unsigned;
}

uint32_t common_lanes(const KernelModel& kernel) {
  const Binding& binding = kernel.binding.value();
  const uint32_t lanes = kernel.signature.details[binding.out].lanes;
  for (const uint32_t operand : {binding.a, binding.b.value_or(binding.a)}) {
    if (kernel.signature.interface.parameters[operand].is_array &&
        kernel.signature.details[operand].lanes != lanes)
      return 1;
  }
  return lanes;
}

bool may_write_from(KernelModel& kernel, Prover& prover, const BigInt& index, Term when) {
  std::map<size_t, Term> by_stage;
  for (const KernelModel::Access& write : kernel.writes) {
    std::vector<Term> conditions = conjuncts_of(write.reached);
    std::erase_if(conditions, [&](Term condition) { return kernel.reads_operand(condition); });
    // An index that has wrapped is a fault, and tells nothing of the size.
    const Term writes = conjunction(kernel.model.builder, conditions) &
                        ~ult(write.index, write.index.like(index)) & ~negative(write.index);
    Term& any = by_stage.try_emplace(write.stage, writes).first->second;
    any = any | writes;
  }
  return std::ranges::any_of(by_stage | std::views::values,
                             [&](Term any) { return !prover.find(any & when).impossible(); });
}

std::optional<uint64_t> constant_bound(KernelModel& kernel, Prover& prover) {
  const auto is_written = [&](uint64_t index) {
    return may_write_from(kernel, prover, index, kernel.model.builder.boolean(true));
  };
  // The bound is nearly always a number in the code, or one that counts threads' shares.
  std::set<uint64_t> weights{1};
  for (const IndexForm::Digit& digit : form_of(kernel, kernel.writes.at(0).index).digits)
    weights.insert(digit.weight.constant().value_or(1).get_ui());
  std::set<uint64_t> likely{0, uint64_t{1} << KernelModel::kSizeWidth};
  for (const Term part : parts_of(write_places(kernel))) {
    const BigInt number = part.constant().value_or(0);
    for (const uint64_t weight : weights) {
      if (number > 0 && (number + 1) * weight < *likely.rbegin())
        likely.insert({number.get_ui() * weight, (number.get_ui() + 1) * weight});
    }
  }
  const auto high = std::ranges::partition_point(likely, is_written);
  if (high == likely.end()) return std::nullopt;
  if (*high == 0 || is_written(*high - 1)) return *high;
  const auto between = std::views::iota(*std::prev(high), *high);
  return *std::ranges::partition_point(between, is_written);
}

}  // namespace modcheck
