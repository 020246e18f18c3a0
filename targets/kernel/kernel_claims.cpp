#include "targets/kernel/kernel_claims.h"

#include <algorithm>
#include <ranges>

#include "oracle/formula/terms.h"
#include "targets/kernel/index_form.h"

namespace modcheck {

namespace {

using Element = KernelModel::Element;

/// The elements whose own operands a term reads.
std::vector<const Element*> elements_in(KernelModel& kernel, Term term) {
  std::vector<const Element*> found;
  for (const Term input : inputs_of({term})) {
    const Unknown& unknown = kernel.model[input];
    if (unknown.role != Unknown::Role::Operand || !unknown.offset ||
        !kernel.elements.contains(unknown.offset->ref()))
      continue;
    const Element* element = &kernel.elements.at(unknown.offset->ref());
    if (!std::ranges::contains(found, element)) found.push_back(element);
  }
  return found;
}

/// The checks in groups, each of which one question can cover.
struct CheckGroups {
  explicit CheckGroups(KernelModel& kernel) {
    for (const Check& check : kernel.checks) {
      std::vector<const Element*> elements = elements_in(kernel, check.site);
      const bool is_of_place =
          elements.empty() && !inputs_of({check.site}).empty() && !kernel.reads_operand(check.site);
      if (elements.empty() && !is_of_place) elements = elements_in(kernel, check.reached);
      if (elements.size() == 1) {
        of_elements[{elements[0]->index.ref(), check.stage}].push_back(check);
      } else {
        others[{check.stage, is_of_place}].push_back(check);
      }
    }
  }

  /// By the node of the element's index, and the stage.
  std::map<std::pair<Ref, size_t>, std::vector<Check>> of_elements;
  /// By stage, and by whether they are about the thread's place alone.
  std::map<std::pair<size_t, bool>, std::vector<Check>> others;
};

/// The operands at the index of a write. The code may have spelt that index in another way to read
/// them.
Element operands_of(KernelModel& kernel, Prover& prover, const KernelModel::Access& write) {
  constexpr size_t kMostTried = 4;
  Element own = kernel.element_at(write.index);
  const std::vector<const Element*> read = elements_in(kernel, write.value);
  const std::vector<Term> inputs = inputs_of({write.value});
  for (const Element* other : read | std::views::take(kMostTried)) {
    const Term differs = ~eq(other->index, write.index);
    if (other->index == write.index || typical_value(kernel, through_loops(kernel, differs)) != 0 ||
        !prover.find(write.reached & differs).impossible())
      continue;
    if (std::ranges::contains(inputs, other->a)) own = {other->index, other->a, own.b};
    if (std::ranges::contains(inputs, other->b)) own.b = other->b;
  }
  return own;
}

}  // namespace

Claims claims_of(KernelModel& kernel, const SiteTable& sites, Prover& prover) {
  Builder& builder = kernel.model.builder;
  CheckGroups groups(kernel);
  Claims claims;
  for (const std::vector<Check>& checks : groups.others | std::views::values) {
    const Term site = first_site(builder, checks);
    const auto is_gap = [](Hazard hazard) { return hazard == Hazard::Unmodelled; };
    claims.is_modelled.push_back({reaches(sites, site, is_gap), site});
    claims.is_defined.push_back({reaches(sites, site, std::not_fn(is_gap)), site});
  }
  for (const auto& [key, checks] : groups.of_elements) {
    const Element& element = kernel.elements.at(key.first);
    claims.add_sites(kernel.contract, sites, {element.a, element.b, first_site(builder, checks)});
  }
  for (const KernelModel::Access& write : kernel.writes) {
    const Element element = operands_of(kernel, prover, write);
    const Term site = first_site(builder, groups.of_elements[{element.index.ref(), write.stage}]);
    claims.add_value(kernel.contract, sites,
                     {element.a, element.b, site, write.reached, write.value});
  }
  return claims;
}

std::optional<Formula> element_formula(KernelModel& kernel) {
  CheckGroups groups(kernel);
  // In one builder, equal functions are the same nodes.
  Builder own;
  const Term a = own.input(kernel.contract.type);
  const Term b = own.input(kernel.contract.type);
  std::vector<Term> common;
  for (const KernelModel::Access& write : kernel.writes) {
    const Element element = kernel.element_at(write.index);
    Replacements is_made;
    for (const Term condition : conjuncts_of(write.reached)) {
      if (kernel.reads_operand(condition)) return std::nullopt;
      const bool is_negated = condition.node().op == Op::Xor && condition.operand(1).is(1);
      is_made[(is_negated ? condition.operand(0) : condition).ref()] =
          condition.like(is_negated ? 0 : 1);
    }
    std::vector<Check> checks = groups.of_elements[{element.index.ref(), write.stage}];
    // A check of a scalar divisor belongs to every element.
    for (const Check& check : groups.others[{write.stage, false}]) {
      if (!elements_in(kernel, check.site).empty()) return std::nullopt;
      checks.insert(checks.begin(), check);
    }
    const std::vector<Term> outputs =
        substitute({write.value, first_site(kernel.model.builder, checks)}, is_made);
    std::vector<Term> inputs(kernel.model.builder.input_count());
    for (const Term input : inputs_of(outputs)) {
      if (input != element.a && input != element.b) return std::nullopt;
      inputs[input.node().index] = input == element.a ? a : b;
    }
    const std::vector<Term> function = own.import(kernel.model.builder.extract(outputs), inputs);
    if (!common.empty() && common != function) return std::nullopt;
    common = function;
  }
  return own.extract(common);
}

}  // namespace modcheck
