#include "fuzz/audit/witness.h"

#include <fmt/format.h>

#include "oracle/value.h"

namespace modcheck {

Scenario scenario_of(const Prover& prover, Term goal, const Answer& answer) {
  Scenario scenario;
  for (const Unknown* unknown : prover.unknowns_of({goal}, Prover::Reach::FirstPass)) {
    const BigInt value = prover.value_of(unknown->term, answer);
    scenario.values[unknown->name] = value;
    if (!unknown->offset) continue;
    scenario.store(unknown->memory, prover.value_of(*unknown->offset, answer),
                   unknown->term.width(), value);
  }
  return scenario;
}

std::vector<NamedValue> witness_of(const ShaderModel& model, const Prover& prover, Term goal,
                                   const Answer& answer, const Scenario& scenario,
                                   const std::set<std::string>& filled) {
  std::vector<NamedValue> inputs;
  const std::vector<const Unknown*> causes = prover.unknowns_of(
      {goal}, scenario.is_replayed ? Prover::Reach::EveryPass : Prover::Reach::FirstPass);
  const auto matters = [&](Term part) {
    return std::ranges::count(causes, part, &Unknown::term) > 0;
  };
  for (const auto& [name, named] : model.names) {
    if (named.is_shown &&
        (name.ends_with(".x") || std::ranges::any_of(parts_of({named.term}), matters)))
      inputs.push_back({name, prover.value_of(named.term, answer).get_str()});
  }
  const auto show = [&](const std::string& name, Type type, const BigInt& value) {
    if (std::ranges::count(inputs, name, &NamedValue::name) == 0)
      inputs.push_back({name, format_value(type, value.get_ui())});
  };
  for (const Unknown* unknown : causes) {
    if (unknown->role != Unknown::Role::Input || unknown->is_unread_element) continue;
    const auto given = scenario.values.find(unknown->name);
    if (!unknown->offset) {
      show(unknown->name, unknown->type,
           given == scenario.values.end() ? unknown->usual : given->second);
      continue;
    }
    std::string name = unknown->name;
    for (const Term index : unknown->indices)
      name += fmt::format("[{}]", prover.value_of(index, answer).get_str());
    const auto listed = scenario.load(unknown->memory, prover.value_of(*unknown->offset, answer),
                                      unknown->term.width());
    if (listed || unknown->indices.empty()) show(name, unknown->type, listed.value_or(0));
    if (filled.contains(unknown->name))
      show(unknown->name + "[others]", unknown->type, given->second);
  }
  return inputs;
}

}  // namespace modcheck
