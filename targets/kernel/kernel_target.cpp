#include "targets/kernel/kernel_target.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/formula/rewriting.h"
#include "oracle/judge.h"
#include "targets/kernel/assumption.h"
#include "targets/kernel/binding.h"
#include "targets/kernel/geometry.h"
#include "targets/kernel/kernel_claims.h"
#include "targets/kernel/launch_rules.h"
#include "targets/kernel/size.h"

namespace modcheck {

namespace {

/// Pins the extents that the kernel has no use for, and the block that its source fixes. Returns a
/// block that it seems to be written for, where the source does not go so far.
std::optional<Setting> pin_extents(KernelModel& survey, bool has_size,
                                   std::map<uint32_t, Bits>& pinned) {
  const Geometry geometry(survey);
  const Slots& slots = survey.slots;
  const std::optional<uint32_t> most = survey.signature.most_threads;
  const auto is_guarded = [](const KernelModel::Access& write) {
    return !write.reached.is(1) || !write.loops.empty();
  };
  // With no size and no guard, only the kernel's own strides can say what it is meant to cover.
  const bool is_fixed = most || (!has_size && std::ranges::none_of(survey.writes, is_guarded));
  std::optional<Setting> likely;
  for (size_t i = 0; i < 3; ++i) {
    if (!geometry.stride(i) && !geometry.takes_any_grid(i)) pinned.try_emplace(slots.grid(i), 1);
    if (i > 0 && !geometry.uses_threads(i)) pinned.try_emplace(slots.block(i), 1);
    const std::optional<uint32_t> tiling = geometry.tiling_block(i);
    if (!tiling || pinned.contains(slots.block(i))) continue;
    if (is_fixed) pinned[slots.block(i)] = std::min(*tiling, most.value_or(*tiling));
    if (!is_fixed && i == 0) likely = {slots.name(slots.block(i)), Type::U32, *tiling};
  }
  return likely;
}

void require_writes(KernelModel& kernel) {
  if (kernel.writes.empty())
    throw InputError(kernel.signature.label +
                     " never writes its result: check --bind and --constant");
  if (std::ranges::any_of(kernel.writes, [&](const KernelModel::Access& write) {
        return kernel.reads_operand(write.index);
      }))
    throw InputError(kernel.signature.label +
                     " computes an address from its data, and `check` takes a kernel like out[i] = "
                     "f(a[i], b[i])");
}

/// A parameter that only the results depend on is likely to be the divisor that `--divisor` means.
void require_built_in_divisor(KernelModel& kernel) {
  std::vector<Term> values;
  std::vector<Term> places;
  for (const KernelModel::Access& write : kernel.writes) {
    values.push_back(write.value);
    places.insert(places.end(), {write.reached, write.index});
  }
  for (const Term input : inputs_of(values)) {
    const uint32_t slot = std::ranges::find(kernel.values, input) - kernel.values.begin();
    if (kernel.model[input].role != Unknown::Role::Input || slot >= kernel.slots.block(0) ||
        std::ranges::contains(inputs_of(places), input))
      continue;
    throw InputError(
        fmt::format("the result of {0} depends on `{1}`: say --bind b={1} if that is the divisor, "
                    "or give its value, as in --constant {1}=7",
                    kernel.signature.label, kernel.slots.name(slot)));
  }
}

void make_unsigned(KernelSignature& signature, uint32_t slot) {
  if (!signature.is_signless || slot >= signature.details.size()) return;
  Type& type = signature.interface.parameters[slot].type;
  if (!is_float(type)) type = integer_type(width(type), false).value();
}

/// A parameter that the user pins may still be the size, which only the code without pins shows.
/// Returns that size, if there is one.
std::string size_among_pins(KernelModel& kernel, std::map<uint32_t, Bits> pinned,
                            const ExecuteKernel& execute) {
  const uint32_t parameters = kernel.slots.block(0);
  const auto is_parameter = [&](uint32_t slot) { return slot < parameters; };
  const auto is_users = [&](const auto& pin) {
    return is_parameter(pin.first) && pin.first != kernel.binding->b;
  };
  if (std::ranges::any_of(bounding_slots(kernel), is_parameter)) return {};
  if (std::erase_if(pinned, is_users) == 0) {
    kernel.idle_parameters = idle_parameters(kernel);
    return {};
  }
  KernelModel unpinned(kernel.signature, kernel.contract, kernel.binding, pinned);
  execute(unpinned);
  if (std::ranges::any_of(bounding_slots(unpinned), is_parameter)) return inferred_size(unpinned);
  kernel.idle_parameters = idle_parameters(unpinned);
  return {};
}

}  // namespace

void model_kernel(KernelSignature signature, const SourceRequest& request, const Contract& contract,
                  const ExecuteKernel& execute, Target& target) {
  for (const auto& [name, text] : read_assignments(request.constants, "--constant")) {
    const std::optional<uint32_t> slot = Slots(signature).find(name);
    if (slot && !text.starts_with('-')) make_unsigned(signature, *slot);
  }
  std::map<uint32_t, Bits> pinned = pinned_slots(signature, request);
  std::optional<Binding> binding = signature.binding;
  std::optional<Setting> likely_block;
  if (!binding) {
    KernelModel survey(signature, {.type = contract.type, .divisor = contract.divisor},
                       std::nullopt, pinned);
    execute(survey);
    binding = bind_arrays(survey, request, target.sites);
    require_writes(survey);
    likely_block = pin_extents(survey, !request.size.empty(), pinned);
    for (const uint32_t slot : bounding_slots(survey)) {
      if (signature.is_signless && is_read_as_unsigned(survey, slot))
        make_unsigned(signature, slot);
    }
  }
  if (const std::optional<uint32_t> b = binding->b;
      b && !signature.interface.parameters[*b].is_array) {
    if (pinned.contains(*b))
      throw InputError("give the divisor's value with --divisor, and not with --constant");
    if (contract.divisor) pinned[*b] = *contract.divisor;
  }

  const SplitAssumption assumed = split_assumption(contract.assume, signature, *binding, pinned);
  Contract of_pair = contract;
  target.pair_assumption = of_pair.assume = assumed.of_pair;
  if (!assumed.of_launch.empty()) target.assumes.push_back(assumed.of_launch);
  const auto kernel = std::make_shared<KernelModel>(signature, of_pair, binding, pinned);
  execute(*kernel);
  const auto is_scattered = [&](const KernelModel::Access& write) {
    return kernel->reads_operand(write.index);
  };
  if (signature.binding &&
      (kernel->writes.empty() || std::ranges::any_of(kernel->writes, is_scattered))) {
    target.why_no_formula = "it does not write its result in a way that can be followed";
    return;
  }
  require_writes(*kernel);
  if (!binding->b && assumed.of_launch.empty()) require_built_in_divisor(*kernel);
  const std::string size = request.size.empty() && signature.size.empty()
                               ? size_among_pins(*kernel, pinned, execute)
                               : request.size;
  const SettledLaunches settled = settle_launches(*kernel, size, assumed.of_launch, likely_block);
  target.assumes.append_range(settled.assumes);
  target.doubt = settled.doubt;
  target.formula = element_formula(*kernel);
  target.kernel = kernel;
}

}  // namespace modcheck
