#include "fuzz/audit/assumptions.h"

#include <fmt/format.h>

#include "oracle/expression/lowering.h"
#include "oracle/expression/vocabulary.h"
#include "oracle/formula/terms.h"
#include "oracle/text.h"

namespace modcheck {

namespace {

constexpr size_t kMostPairs = 400;

/// An element that the shader reads of an array that an assumption names.
struct Element {
  std::string array;
  Type type = Type::I32;
  const Unknown* unknown = nullptr;
};

/// `name > 0`, or else `name >= 0`, and `name <= most`.
struct Bounds {
  std::string name;
  Type type = Type::I32;
  std::vector<Term> terms;
  std::optional<int> least;
  std::optional<uint64_t> most;
};

Term within(Builder& builder, const std::vector<Bounds>& all) {
  Term holds = builder.boolean(true);
  for (const Bounds& bounds : all) {
    for (const Term term : bounds.terms) {
      const Term number = extend(term, kUnbounded, is_signed(bounds.type));
      if (bounds.least) holds = holds & ~slt(number, number.like(*bounds.least));
      if (bounds.most) holds = holds & ~slt(number.like(*bounds.most), number);
    }
  }
  return holds;
}

std::string text_of(const std::vector<Bounds>& all) {
  std::vector<std::string> parts;
  for (const Bounds& bounds : all) {
    if (bounds.least) parts.push_back(bounds.name + (bounds.least == 1 ? " > 0" : " >= 0"));
    if (bounds.most) parts.push_back(fmt::format("{} <= {}", bounds.name, *bounds.most));
  }
  return join(parts, " and ");
}

}  // namespace

std::vector<Assumption> lower_assumption(ShaderModel& model, const std::string& text,
                                         std::set<std::string>& missing) {
  if (text.empty()) return {};
  const SourceLine source{.text = text, .origin = "--assume"};
  std::vector<std::string> names;
  collect_variables(parse_expression(source), names);
  const auto look_up = [&](const std::string& name) {
    const auto alias = model.aliases.find(name);
    return model.names.find(alias == model.aliases.end() ? name : alias->second);
  };
  Scope scope;
  for (const std::string& name : names) {
    if (const auto known = look_up(name); known != model.names.end()) {
      scope[name] = number_of(known->second.type, known->second.term);
    } else {
      missing.insert(name);
      Unknown& anything = model.add(Unknown::Role::Opaque, 64, true);
      anything.exact = anything.fact;
      scope[name] = number_of(Type::I64, anything.term);
    }
  }
  std::vector<Assumption> conditions{{lower_condition(model.builder, source, scope)}};
  std::vector<Element> elements;
  for (const std::string& name : names) {
    const auto known = look_up(name);
    if (known == model.names.end()) continue;
    for (const Term element : known->second.elements)
      elements.push_back({name, known->second.type, &model[element]});
  }
  const auto said_of = [&](std::initializer_list<Element> some) {
    Scope with_elements = scope;
    Assumption part;
    for (const auto& [array, type, unknown] : some)
      with_elements[array] = number_of(type, part.elements.emplace_back(unknown->term));
    part.condition = lower_condition(model.builder, source, with_elements);
    return part;
  };
  size_t pairs = 0;
  for (const Element& x : elements) {
    conditions.push_back(said_of({x}));
    // `low < high` holds at least of the two elements that have one index.
    for (const Element& y : elements) {
      const std::vector<Term>& here = x.unknown->indices;
      const std::vector<Term>& there = y.unknown->indices;
      if (x.array >= y.array || here.empty() || there.empty() || ++pairs > kMostPairs) continue;
      Term& condition = conditions.emplace_back(said_of({x, y})).condition;
      condition = condition | ~eq(sext(here[0], 64), sext(there[0], 64));
    }
  }
  return conditions;
}

std::string clearing_assumption(ShaderModel& model, Prover& prover, Term operands,
                                const std::vector<Term>& goals) {
  std::vector<Bounds> all;
  for (const Unknown* input : prover.unknowns_of({operands}, Prover::Reach::FirstPass)) {
    if (input->role != Unknown::Role::Input || is_float(input->type) ||
        !model.names.contains(input->name))
      continue;
    auto bounds = std::ranges::find(all, input->name, &Bounds::name);
    if (bounds == all.end())
      bounds = all.insert(all.end(), {.name = input->name, .type = input->type, .least = 1});
    bounds->terms.push_back(input->term);
  }
  const auto clears = [&] {
    return std::ranges::all_of(goals, [&](Term goal) {
      return prover.find(goal & within(model.builder, all)).impossible();
    });
  };
  bool cleared = !all.empty() && clears();
  for (const uint64_t most :
       {uint64_t{INT32_MAX}, uint64_t{1} << 24, uint64_t{1} << 15, uint64_t{1} << 10}) {
    if (cleared || all.empty()) break;
    for (Bounds& bounds : all) bounds.most = most;
    cleared = clears();
  }
  if (!cleared) return {};

  const auto relax = [&](auto& bound, auto looser) {
    const auto earlier = std::exchange(bound, looser);
    if (earlier && !clears()) bound = earlier;
    if (!earlier) bound = earlier;
  };
  for (Bounds& bounds : all) {
    relax(bounds.most, std::nullopt);
    relax(bounds.least, std::nullopt);
    if (is_signed(bounds.type)) relax(bounds.least, 0);
  }
  // Bounds that contradict `--assume` would clear anything.
  return prover.find(within(model.builder, all)).found() ? text_of(all) : "";
}

}  // namespace modcheck
