#include "targets/front/spirv/audit_inputs.h"

#include <fmt/format.h>

#include "oracle/formula/rewriting.h"
#include "oracle/formula/terms.h"
#include "targets/run/cpu/native_abi.h"

namespace modcheck {

namespace {

using Role = Unknown::Role;

constexpr uint32_t kLargestSubgroup = 128;

}  // namespace

AuditInputs::AuditInputs(const SpirvModule& module, ShaderModel& model, const Scenario* scenario)
    : module_(module),
      model_(model),
      scenario_(scenario),
      interface_(module, model.builder),
      writes_(module, interface_) {
  declare_constants();
  const bool writes = std::ranges::any_of(interface_.resources(), &Resource::is_written);
  for (const Resource& resource : interface_.resources()) {
    if (writes && resource.form == Resource::Form::Storage)
      model_.storage.insert(BufferWrites::memory_of(resource));
    for (const Field& field : interface_.fields(resource)) declare_field(resource, field);
  }
  for (const std::string& name : ambiguous_) model_.names.erase(name);
  std::erase_if(model_.aliases, [&](const auto& alias) {
    return model_.names.contains(alias.first) || !model_.names.contains(alias.second);
  });
}

Term AuditInputs::named(Role role, const std::string& name, int width, bool has_sign) {
  if (scenario_ != nullptr) {
    const auto value = scenario_->values.find(name);
    return model_.builder.constant(width, value == scenario_->values.end() ? 0 : value->second);
  }
  Unknown& unknown = model_.add(role, width, has_sign);
  unknown.name = name;
  return unknown.term;
}

/// A number below `limit`. A narrow input gives the solver its range for free.
Term AuditInputs::place(const std::string& name, Term limit) {
  if (limit.is(1)) return limit.like(0);
  const uint32_t highest = limit.constant().value_or(kMostGroups).get_ui() - 1;
  const Term number = named(Role::Place, name, std::bit_width(highest));
  if (scenario_ == nullptr) model_[number].fact = ult(zext(number, 32), limit);
  return zext(number, 32);
}

Term AuditInputs::bounded_opaque(Term lowest, Term highest) {
  Unknown& unknown = model_.add(Role::Opaque, 32);
  unknown.name = "the size of a subgroup or of an image";
  unknown.fact = ~ult(unknown.term, lowest) & ~ult(highest, unknown.term);
  return unknown.term;
}

void AuditInputs::declare_constants() {
  // Several constants may have one number, and then one value.
  std::map<uint32_t, Term> by_number;
  std::vector<SpecialisationConstant> constants = interface_.constants();
  std::ranges::stable_partition(constants, [](const SpecialisationConstant& constant) {
    return !constant.name.starts_with("spec_");
  });
  for (const SpecialisationConstant& constant : constants) {
    const Type type = constant.type.value_or(Type::U8);
    const Term own = model_.builder.constant(constant.type ? width(type) : 1,
                                             literal_of(module_[constant.id]).value_or(0));
    if (by_number.contains(constant.number) && by_number[constant.number].width() == own.width()) {
      constants_[constant.id] = by_number[constant.number];
      model_.names[constant.name] = {resize(by_number[constant.number], width(type)), type};
      continue;
    }
    // A replay that does not set it keeps the default, which suits a workgroup size.
    const bool keeps_own = scenario_ != nullptr && !scenario_->values.contains(constant.name);
    const Term term =
        keeps_own ? own : named(Role::Input, constant.name, own.width(), is_signed(type));
    if (scenario_ == nullptr) {
      model_[term].type = type;
      model_[term].usual = own.constant().value();
    }
    by_number[constant.number] = constants_[constant.id] = term;
    model_.names[constant.name] = {resize(term, width(type)), type};
  }
}

void AuditInputs::declare_launch(const std::vector<Term>& size) {
  const Term one = model_.builder.constant(32, 1);
  for (size_t i = 0; i < 3; ++i) {
    for (const Term part : inputs_of({size[i]})) {
      // A size that is computed may be a division by zero, which a fact about it would hide.
      Term& bound = part == size[i] ? model_[part].fact : model_[part].exact;
      bound = bound & ult(size[i] - one, one.like(kLargestGroup));
    }
    const auto entry = [&](Register which) -> Term& {
      return registers_[3 * std::to_underlying(which) + i];
    };
    entry(Register::BlockSize) = size[i];
    entry(Register::Thread) = place(fmt::format("local {}", i), size[i]);
    entry(Register::GridSize) = place(fmt::format("groups {}", i), one.like(kMostGroups)) + one;
    entry(Register::Block) = place(fmt::format("group {}", i), entry(Register::GridSize));
  }
  using B = spv::BuiltIn;
  for (const auto& [count, index, most] :
       {std::tuple{B::SubgroupSize, B::SubgroupLocalInvocationId, kLargestSubgroup},
        {B::NumSubgroups, B::SubgroupId, kLargestGroup}}) {
    subgroup_[count] = bounded_opaque(one, one.like(most));
    subgroup_[index] = bounded_opaque(one.like(0), subgroup_[count] - one);
  }
}

void AuditInputs::name_builtin(spv::BuiltIn which, const std::vector<Term>& parts) {
  const std::string_view name = std::ranges::find(kNamedBuiltins, which, [](const auto& entry) {
                                  return entry.first;
                                })->second;
  const bool is_declared =
      std::ranges::any_of(module_.instructions(), [&](const SpirvInstruction& variable) {
        return module_.decoration(variable.result, spv::Decoration::BuiltIn) ==
               std::to_underlying(which);
      });
  for (size_t i = 0; i < parts.size(); ++i)
    model_.names[parts.size() == 1 ? std::string(name) : fmt::format("{}.{}", name, "xyz"[i])] = {
        .term = parts[i], .is_shown = is_declared};
}

void AuditInputs::declare_array(const std::string& name, const std::string& full_name, Type type) {
  model_.aliases.try_emplace(full_name, name);
  if (model_.names.contains(name)) return;
  model_.names[name] = {named(Role::Input, name, width(type), is_signed(type)), type};
  if (scenario_ == nullptr) model_[model_.names[name].term].is_unread_element = true;
}

void AuditInputs::add_element(const std::string& array, Type type, Term element) {
  const auto named = model_.names.find(array);
  if (named == model_.names.end() || named->second.type != type) return;
  std::vector<Term>& elements = named->second.elements;
  if (!std::ranges::contains(elements, element)) elements.push_back(element);
}

void AuditInputs::declare_field(const Resource& resource, const Field& field) {
  if (field.is_element) {
    length(resource.variable);
    return declare_array(field.name, field.full_name, field.type);
  }
  if (!field.array.empty()) declare_array(field.array, field.full_array, field.type);
  const Term term = read(resource, field);
  if (model_.names.try_emplace(field.name, ShaderName{term, field.type}).first->second.term != term)
    ambiguous_.insert(field.name);
  model_.aliases.try_emplace(field.full_name, field.name);
}

std::vector<Term> AuditInputs::read(SpirvId variable, const std::vector<Term>& path,
                                    bool is_volatile) {
  const Resource* resource = interface_.resource(variable);
  std::vector<Term> terms;
  for (const Field& field : interface_.fields_at(*resource, path)) {
    const Term seen = terms.emplace_back(read(*resource, field));
    if (scenario_ != nullptr || !(is_volatile || writes_.is_unsteady(*resource, field))) continue;
    // In a real run, this invocation may well come first.
    terms.back() =
        model_.add_opaque(seen.width(), "memory that others may write, `" + field.name + "`");
    model_[terms.back()].exact = eq(terms.back(), seen);
  }
  return terms;
}

Term AuditInputs::read(const Resource& resource, const Field& field) {
  const std::string memory = BufferWrites::memory_of(resource);
  const int writes = writes_.count(resource, field);
  const int bits = width(field.type);
  const auto [place, is_new] = reads_.try_emplace({memory, writes, field.offset.ref(), bits});
  Term& term = place->second;
  if (writes > 0 || (scenario_ != nullptr && !field.offset.constant())) {
    if (is_new)
      term = model_.add_opaque(bits, "memory that the shader writes, `" + field.name + "`");
    return term;
  }
  if (is_new) term = host_value(memory, field);
  // Where a short array of structs has a computed index, only the array's own name is declared.
  const bool has_own_name = field.is_element && model_.names.contains(field.name);
  if (scenario_ == nullptr) add_element(has_own_name ? field.name : field.array, field.type, term);
  return term;
}

Term AuditInputs::host_value(const std::string& memory, const Field& field) {
  const int bits = width(field.type);
  if (scenario_ != nullptr) {
    if (const auto listed = scenario_->load(memory, field.offset.constant().value(), bits))
      return model_.builder.constant(bits, *listed);
    const Term filler =
        field.is_element ? named(Role::Input, field.name, bits) : model_.builder.constant(bits, 0);
    if (!filler.is(0)) filled_.insert(field.name);
    return filler;
  }
  const Term term = named(Role::Input, field.name, bits, is_signed(field.type));
  Unknown& unknown = model_[term];
  unknown.type = field.type;
  unknown.memory = memory;
  unknown.member = field.member;
  unknown.offset = field.offset;
  unknown.indices = field.indices;
  return term;
}

Term AuditInputs::length(SpirvId variable) {
  if (const auto known = lengths_.find(variable); known != lengths_.end()) return known->second;
  const Resource* resource = interface_.resource(variable);

  const std::vector<SpirvId>& members = module_[module_.pointee(module_[variable].type)].operands;
  const std::vector<Field> fields = interface_.fields(*resource);
  const bool has_name =
      !fields.empty() && fields.back().member == members.size() - 1 && !fields.back().array.empty();
  std::string name = (has_name ? fields.back().array : resource->name) + ".length";
  while (model_.names.contains(name)) name += '_';
  if (has_name) model_.aliases.try_emplace(fields.back().full_array + ".length", name);
  // A buffer has less than 2^32 bytes.
  const uint32_t stride =
      module_.decoration(members.back(), spv::Decoration::ArrayStride).value_or(1);
  const Term count = zext(named(Role::Input, name, 33 - std::bit_width(std::max(stride, 1U))), 32);
  model_.names[name] = {count};
  return lengths_[variable] = count;
}

}  // namespace modcheck
