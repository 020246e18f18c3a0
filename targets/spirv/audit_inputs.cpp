#include "targets/spirv/audit_inputs.h"

#include <fmt/format.h>

#include "oracle/formula/terms.h"

namespace modcheck {

namespace {

using Role = Unknown::Role;

constexpr uint32_t kLargestGroup = 1 << 12;
constexpr uint32_t kLargestSubgroup = 128;

std::string memory_of(const Resource& resource) {
  return resource.form == Resource::Form::Push
             ? "push"
             : fmt::format("{}.{}", resource.set, resource.binding);
}

}  // namespace

AuditInputs::AuditInputs(const SpirvModule& module, ShaderModel& model, const Scenario* scenario)
    : module_(module), model_(model), scenario_(scenario), interface_(module, model.builder) {}

Term AuditInputs::named(Role role, const std::string& name, int width, bool has_sign) {
  if (scenario_ != nullptr) {
    const auto value = scenario_->values.find(name);
    return model_.builder.constant(width, value == scenario_->values.end() ? 0 : value->second);
  }
  Unknown& unknown = model_.add(role, width, has_sign);
  unknown.name = name;
  unknown.exact = unknown.fact;
  return unknown.term;
}

/// A number below `limit`. A narrow input gives the solver its range for free.
Term AuditInputs::place(const std::string& name, Term limit) {
  if (limit.is(1)) return limit.like(0);
  const uint32_t highest = limit.constant().value_or(kMostGroups).get_ui() - 1;
  const Term number = zext(named(Role::Place, name, std::bit_width(highest)), 32);
  if (scenario_ == nullptr) model_.unknowns.back().fact = ult(number, limit);
  return number;
}

Term AuditInputs::bounded_opaque(Term lowest, Term highest) {
  Unknown& unknown = model_.add(Role::Opaque, 32);
  unknown.name = "the size of a subgroup or of an image";
  unknown.fact = ~ult(unknown.term, lowest) & ~ult(highest, unknown.term);
  return unknown.term;
}

void AuditInputs::declare(const EntryPoint& entry, SpirvValues& values) {
  // Several constants may have one number, and then one value.
  std::map<uint32_t, Term> by_number;
  std::vector<SpecialisationConstant> constants = interface_.constants();
  std::ranges::stable_partition(constants, [](const SpecialisationConstant& constant) {
    return !constant.name.starts_with("spec_");
  });
  for (const SpecialisationConstant& constant : constants) {
    const Type type = constant.type.value_or(Type::U8);
    const Term own = values.get({}, constant.id).scalars.at(0).bits;
    if (by_number.contains(constant.number) && by_number[constant.number].width() == own.width()) {
      values.specialised[constant.id] = by_number[constant.number];
      continue;
    }
    // A replay that does not set it keeps the default, which suits a workgroup size.
    const bool keeps_own = scenario_ != nullptr && !scenario_->values.contains(constant.name);
    const Term term =
        keeps_own ? own : named(Role::Input, constant.name, own.width(), is_signed(type));
    if (scenario_ == nullptr) model_.unknowns.back().type = type;
    by_number[constant.number] = values.specialised[constant.id] = term;
    model_.names[constant.name] = {resize(term, width(type)), type};
  }

  invocation_.size = interface_.workgroup_size(entry, values);
  const Term one = model_.builder.constant(32, 1);
  for (size_t i = 0; i < 3; ++i) {
    const Term size = invocation_.size[i];
    for (const Term part : parts_of({size})) {
      if (part.node().op != Op::Input) continue;
      Term& fact = model_.unknowns[part.node().index].fact;
      fact = fact & ult(size - one, size.like(kLargestGroup));
    }
    invocation_.local.push_back(place(fmt::format("local {}", i), size));
    invocation_.groups.push_back(place(fmt::format("groups {}", i), one.like(kMostGroups)) + one);
    invocation_.group.push_back(place(fmt::format("group {}", i), invocation_.groups.back()));
  }
  using B = spv::BuiltIn;
  for (const auto& [count, index, most] :
       {std::tuple{B::SubgroupSize, B::SubgroupLocalInvocationId, kLargestSubgroup},
        {B::NumSubgroups, B::SubgroupId, kLargestGroup}}) {
    subgroup_[count] = {bounded_opaque(one, one.like(most))};
    subgroup_[index] = {bounded_opaque(one.like(0), subgroup_[count][0] - one)};
  }

  std::set<uint32_t> declared;
  for (const SpirvInstruction& variable : module_.instructions())
    declared.insert(module_.decoration(variable.result, spv::Decoration::BuiltIn).value_or(0));
  for (const auto& [which, name] : {std::pair{B::GlobalInvocationId, "gl_GlobalInvocationID"},
                                    {B::LocalInvocationId, "gl_LocalInvocationID"},
                                    {B::LocalInvocationIndex, "gl_LocalInvocationIndex"},
                                    {B::WorkgroupId, "gl_WorkGroupID"},
                                    {B::NumWorkgroups, "gl_NumWorkGroups"}}) {
    const std::vector<Term> parts = builtin(which);
    for (size_t i = 0; i < parts.size(); ++i) {
      model_.names[parts.size() == 1 ? name : fmt::format("{}.{}", name, "xyz"[i])] = {
          .term = parts[i], .is_shown = declared.contains(static_cast<uint32_t>(which))};
    }
  }

  for (const Resource& resource : interface_.resources()) {
    for (const Field& field : interface_.fields(resource)) {
      if (model_.names.contains(field.name)) continue;
      if (field.is_element) length(resource.variable);
      const Term term = field.is_element ? named(Role::Input, field.name, width(field.type),
                                                 is_signed(field.type))
                                         : read(resource, field);
      if (scenario_ == nullptr && field.is_element) model_.unknowns.back().type = field.type;
      model_.names[field.name] = {term, field.type};
      if (!field.is_element && !field.array.empty()) {
        if (!model_.names.contains(field.array))
          model_.names[field.array] = {
              named(Role::Input, field.array, term.width(), is_signed(field.type)), field.type};
        if (model_.names[field.array].type == field.type)
          model_.names[field.array].elements.push_back(term);
      }
      if (!field.is_element && !resource.is_qualified)
        model_.names.try_emplace(resource.name + "." + field.name, ShaderName{term, field.type});
    }
  }
}

std::vector<Term> AuditInputs::builtin(spv::BuiltIn which) {
  return subgroup_.contains(which) ? subgroup_[which] : invocation_.builtin(which);
}

std::vector<Term> AuditInputs::read(const SpirvValue& pointer) {
  const Resource* resource = interface_.resource(pointer.variable);
  const auto is_poison = [](const SpirvScalar& index) { return !index.poison.is(0); };
  if (resource == nullptr || std::ranges::any_of(pointer.scalars, is_poison))
    throw Unmodelled("reads " + (module_.name_of(pointer.variable).empty()
                                     ? "shared or large memory"
                                     : "`" + module_.name_of(pointer.variable) + "`"));
  std::vector<Term> terms;
  for (const Field& field : interface_.fields_at(*resource, pointer))
    terms.push_back(read(*resource, field));
  return terms;
}

Term AuditInputs::read(const Resource& resource, const Field& field) {
  const std::string memory = memory_of(resource);
  const SpirvId block = module_.pointee(module_[resource.variable].type);
  for (const spv::Decoration shared : {spv::Decoration::Volatile, spv::Decoration::Aliased}) {
    if (module_.decoration(resource.variable, shared) || module_.decoration(block, shared, 0))
      ++changes_[memory];
  }
  const int bits = width(field.type);
  const auto [place, is_new] =
      reads_.try_emplace({memory, changes_[memory], field.offset.ref(), bits});
  Term& term = place->second;
  if (!is_new) return term;

  const std::optional<BigInt> offset = field.offset.constant();
  if (changes_[memory] > 0 || (scenario_ != nullptr && !offset))
    return term = model_.add_opaque(bits, "memory that the shader writes, `" + field.name + "`");
  if (scenario_ != nullptr && scenario_->memory.contains({memory, *offset}))
    return term = model_.builder.constant(bits, scenario_->memory.at({memory, *offset}));
  term = named(Role::Input, field.name, bits, is_signed(field.type));
  if (scenario_ != nullptr) return term;
  Unknown& unknown = model_.unknowns.back();
  unknown.type = field.type;
  unknown.memory = memory;
  unknown.offset = field.offset;
  if (field.is_element) unknown.index = field.index;
  if (const auto array = model_.names.find(field.name);
      field.is_element && array != model_.names.end() && array->second.term.width() == bits)
    array->second.elements.push_back(term);
  return term;
}

Term AuditInputs::length(SpirvId variable) {
  const Resource* resource = interface_.resource(variable);
  if (resource == nullptr) throw Unmodelled("takes the length of a buffer that is not followed");
  const std::vector<Field> fields = interface_.fields(*resource);
  const std::string name =
      (fields.empty() || fields.back().array.empty() ? resource->name : fields.back().array) +
      ".length";
  if (!model_.names.contains(name)) model_.names[name] = {zext(named(Role::Input, name, 31), 32)};
  return model_.names[name].term;
}

void AuditInputs::invalidate(SpirvId variable) {
  for (const Resource& resource : interface_.resources()) {
    const bool is_fixed = resource.form != Resource::Form::Storage ||
                          module_.decoration(resource.variable, spv::Decoration::NonWritable) ||
                          module_.decoration(module_.pointee(module_[resource.variable].type),
                                             spv::Decoration::NonWritable, 0);
    if (!is_fixed && (variable == 0 || resource.variable == variable))
      ++changes_[memory_of(resource)];
  }
}

}  // namespace modcheck
