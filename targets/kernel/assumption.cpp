#include "targets/kernel/assumption.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/expression/lowering.h"
#include "oracle/formula/terms.h"
#include "oracle/text.h"
#include "oracle/value.h"

namespace modcheck {

namespace {

void collect(const Expression& expression, Expression::Form form,
             std::vector<const Expression*>& found) {
  const bool joins = expression.form == Expression::Form::Call &&
                     (expression.name == "and" || expression.name == "&&");
  if (form == Expression::Form::Call ? !joins : expression.form == form)
    return found.push_back(&expression);
  for (const Expression& operand : expression.operands) collect(operand, form, found);
}

std::vector<const Expression*> variables_in(const Expression& expression) {
  std::vector<const Expression*> variables;
  collect(expression, Expression::Form::Variable, variables);
  std::vector<std::string> free;
  collect_variables(expression, free);
  std::erase_if(variables, [&](const Expression* variable) {
    return !std::ranges::contains(free, variable->name);
  });
  std::ranges::sort(variables, {}, &Expression::begin);
  const auto repeats = std::ranges::unique(variables, {}, &Expression::begin);
  variables.erase(repeats.begin(), repeats.end());
  return variables;
}

Scope scope_for(const KernelModel& kernel, const SourceLine& source, const Expression& expression) {
  Scope scope;
  for (const Expression* variable : variables_in(expression)) {
    const std::optional<uint32_t> slot = kernel.slots.find(variable->name);
    if (!slot || (kernel.binding && kernel.binding->b == slot))
      source.fail(variable->begin, fmt::format("unknown name '{}': the names here are {}",
                                               variable->name, kernel.slots.listing()));
    scope[variable->name] = number_of(kernel.slots.type(*slot), kernel.values[*slot]);
  }
  return scope;
}

}  // namespace

SplitAssumption split_assumption(const std::string& text, const KernelSignature& signature,
                                 const Binding& binding, const std::map<uint32_t, Bits>& pinned) {
  if (text.empty()) return {};
  const Slots slots(signature);
  const SourceLine source{text, "--assume"};
  const Expression whole = parse_expression(source);
  const auto is_operand = [](const Expression* variable) {
    return variable->name == "a" || variable->name == "b";
  };
  if (std::ranges::all_of(variables_in(whole), is_operand)) return {.of_pair = text};

  std::vector<const Expression*> parts;
  collect(whole, Expression::Form::Call, parts);
  std::array<std::vector<std::string>, 2> sides;
  for (const Expression* part : parts) {
    std::string for_pair;
    size_t done = part->begin;
    bool names_operand = false;
    const Expression* free = nullptr;
    for (const Expression* variable : variables_in(*part)) {
      const std::optional<uint32_t> slot =
          is_operand(variable) ? std::nullopt : slots.find(variable->name);
      const bool is_divisor = slot && slot == binding.b;
      names_operand = names_operand || is_divisor || is_operand(variable);
      if (!is_operand(variable) && !slot)
        source.fail(variable->begin, fmt::format("unknown name '{}': the names here are a, b, {}",
                                                 variable->name, slots.listing()));
      if (slot && !is_divisor && !pinned.contains(*slot)) free = variable;
      if (!slot || free != nullptr) continue;
      for_pair +=
          text.substr(done, variable->begin - done) +
          (is_divisor ? "b" : "(" + format_value(slots.type(*slot), pinned.at(*slot)) + ")");
      done = variable->end;
    }
    if (names_operand && free != nullptr)
      source.fail(
          free->begin,
          fmt::format(
              "a condition on a or b cannot also name `{0}`, unless --constant {0}=... pins it",
              free->name));
    if (names_operand) {
      sides[0].push_back(for_pair + text.substr(done, part->end - done));
    } else {
      sides[1].push_back(text.substr(part->begin, part->end - part->begin));
    }
  }
  const auto joined = [](const std::vector<std::string>& side) {
    return side.size() > 1 ? "(" + join(side, ") and (") + ")" : join(side, "");
  };
  return {joined(sides[0]), joined(sides[1])};
}

Term launch_condition(KernelModel& kernel, const std::string& text) {
  if (text.empty()) return kernel.model.builder.boolean(true);
  const SourceLine source{text, "--assume"};
  return lower_condition(kernel.model.builder, source,
                         scope_for(kernel, source, parse_expression(source)));
}

std::optional<Term> stated_value(KernelModel& kernel, const std::string& text, uint32_t slot) {
  if (text.empty()) return std::nullopt;
  const SourceLine source{text, "--assume"};
  const Expression whole = parse_expression(source);
  const Scope scope = scope_for(kernel, source, whole);
  const auto is_slot = [&](const Expression* variable) {
    return variable->form == Expression::Form::Variable &&
           kernel.slots.find(variable->name) == slot;
  };
  std::vector<const Expression*> parts;
  collect(whole, Expression::Form::Call, parts);
  for (const Expression* part : parts) {
    for (size_t side = 0; side < 2 && part->name == "=="; ++side) {
      const Expression& other = part->operands.at(1 - side);
      if (is_slot(&part->operands[side]) && std::ranges::none_of(variables_in(other), is_slot))
        return Lowering(kernel.model.builder, source, scope).integer(other);
    }
  }
  return std::nullopt;
}

SizeTerms size_expression(KernelModel& kernel, const std::string& text) {
  const SourceLine source{text, "--size"};
  const Expression expression = parse_expression(source);
  const Scope scope = scope_for(kernel, source, expression);
  Lowering lowering(kernel.model.builder, source, scope);
  const Term size = lowering.integer(expression);
  // Two negative extents make no array, though their product is positive.
  Term is_sound = lowering.faultless();
  for (const auto& entry : scope) {
    if (entry.second.sort == Number::Sort::Integer)
      is_sound = is_sound & ~negative(entry.second.term);
  }
  return {size, is_sound};
}

}  // namespace modcheck
