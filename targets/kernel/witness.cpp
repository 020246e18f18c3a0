#include "targets/kernel/witness.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "oracle/formula/terms.h"
#include "oracle/text.h"
#include "oracle/value.h"

namespace modcheck {

Answer with_small_launch(KernelModel& kernel, Prover& prover, Term goal, const Answer& answer) {
  const auto is_within = [&](uint64_t most) {
    Term holds = ult(kernel.size(), kernel.size().like(most));
    for (size_t i = 0; i < 3; ++i) {
      const Term grid = kernel.values[kernel.slots.grid(i)];
      holds = holds & (grid.constant() ? holds : ult(grid, grid.like(i == 0 ? most / 64 + 2 : 32)));
    }
    return holds;
  };
  const auto has_passes_within = [&](uint64_t most) {
    Term holds = kernel.model.builder.boolean(true);
    for (const Unknown* unknown : prover.unknowns_of({goal})) {
      const bool is_pass = unknown->role == Unknown::Role::LoopValue && unknown->term.width() > 64;
      if (is_pass) holds = holds & ult(unknown->term, unknown->term.like(most));
    }
    return holds;
  };
  std::vector<Term> wishes{is_within(128), is_within(1 << 13), is_within(Call::kLongest)};
  // Where a loop's model allows passes that no run makes, its first two are still real.
  if (!std::ranges::all_of(kernel.loops | std::views::values, &CountedLoop::is_exact)) {
    const Term is_early = has_passes_within(2);
    wishes.insert(wishes.begin(), {is_early & wishes[0], is_early & wishes[2], is_early});
  }
  wishes.insert(wishes.end(), {has_passes_within(2), has_passes_within(256)});
  // A misaligned buffer would fail the replay of a vector access that is right.
  const std::vector<Term> inputs = inputs_of({goal});
  Term is_aligned = kernel.model.builder.boolean(true);
  for (const auto& [parameter, base] :
       std::views::zip(kernel.signature.interface.parameters, kernel.values)) {
    if (parameter.is_array && std::ranges::contains(inputs, base))
      is_aligned = is_aligned & eq(base & base.like(kAllocationAlignment - 1), 0);
  }
  const Answer aligned = prover.preferring(goal, answer, {is_aligned});
  return prover.preferring(prover.value_of(is_aligned, aligned) != 0 ? goal & is_aligned : goal,
                           aligned, wishes);
}

std::optional<std::pair<Pair, Call>> call_of(KernelModel& kernel, const Prover& prover, Term goal,
                                             const Answer& answer, Pair usual) {
  const auto value_of = [&](Term term) { return prover.value_of(term, answer).get_ui(); };
  const uint64_t size = value_of(kernel.size());
  const std::vector<const Unknown*> unknowns = prover.unknowns_of({goal});
  const auto is_read = [&](Term input) {
    return std::ranges::contains(unknowns, input, &Unknown::term);
  };
  std::vector<std::pair<uint64_t, Pair>> placed;
  for (const KernelModel::Element& element : kernel.elements | std::views::values) {
    const auto is_given = [&](Term input) { return is_read(input) && kernel.is_uniform(input); };
    const std::vector<Term> of_index = inputs_of({element.index});
    const bool is_asked_about = of_index.size() == 1 && is_given(of_index[0]);
    if (!is_read(element.a) && !is_asked_about) continue;
    const Pair pair = is_read(element.a) ? Pair{value_of(element.a), value_of(element.b)} : usual;
    if (value_of(element.index) < size) placed.emplace_back(value_of(element.index), pair);
  }
  const Binding& binding = kernel.plan.binding;
  if (binding.b && is_read(kernel.values[*binding.b]) &&
      !kernel.signature.interface.parameters[*binding.b].is_array) {
    // The scalar's own fact reads a dividend that suits it.
    const Term divisor = kernel.values[*binding.b];
    for (const Term input : inputs_of({kernel.model[divisor].fact}))
      usual = {input == divisor ? usual.a : value_of(input), value_of(divisor)};
  }
  if (placed.empty()) placed.emplace_back(0, usual);

  Call call;
  Layout& layout = call.layout;
  for (const Parameter& parameter : kernel.signature.interface.parameters) {
    const Term base = kernel.values[&parameter - kernel.signature.interface.parameters.data()];
    if (parameter.is_array && is_read(base) && layout.offset == 0)
      layout.offset = value_of(base) % Layout::kAlignment / byte_size(kernel.contract.type);
  }
  if (kernel.signature.binding && size > Call::kLongest) return std::nullopt;
  for (const LaunchPlan::Variable& variable : kernel.plan.variables) {
    if (!variable.is_derived && !kernel.signature.binding)
      layout.launch.emplace_back(variable.setting).bits = value_of(kernel.values[variable.slot]);
  }
  const bool is_large = !kernel.signature.binding && plan_launch(kernel.plan, layout, 1).is_large();
  if (is_large || size > Call::kLongest) {
    constexpr uint64_t kNear = 1024;
    layout.element = placed[0].first - std::min(placed[0].first, placed.size() > 1 ? kNear / 2 : 0);
    call.pairs.assign(placed.size() > 1 ? std::min(kNear, size - layout.element) : 1,
                      placed[0].second);
  } else {
    call.pairs.assign(std::max<uint64_t>(size, 1), placed[0].second);
  }
  for (const auto& [index, pair] : placed | std::views::reverse) {
    if (index - layout.element < call.pairs.size()) call.pairs[index - layout.element] = pair;
  }
  for (size_t i = 0; i < 6 && is_large; ++i) {
    const Term place = i < 3 ? kernel.thread[i] : kernel.block[i - 3];
    if (!place.constant())
      layout.launch.push_back({kernel.plan.place_names[i], Type::U32, value_of(place)});
  }
  return std::pair(placed[0].second, std::move(call));
}

std::string describe_launch(const KernelModel& kernel, const Prover& prover, const Answer& answer) {
  std::vector<std::string> parts;
  for (const LaunchPlan::Variable& variable : kernel.plan.variables) {
    const Bits bits = prover.value_of(kernel.values[variable.slot], answer).get_ui();
    parts.push_back(
        fmt::format("{} = {}", variable.setting.name, format_value(variable.setting.type, bits)));
  }
  return parts.empty() ? "its one size" : join(parts, ", ");
}

}  // namespace modcheck
