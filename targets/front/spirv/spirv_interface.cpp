#include "targets/front/spirv/spirv_interface.h"

#include <fmt/format.h>

#include "oracle/formula/terms.h"
#include "targets/routine/executor/limits.h"

namespace modcheck {

namespace {

using S = spv::Op;

/// Up to this length, each element of an array has a name of its own.
constexpr uint32_t kShortArray = 32;
constexpr size_t kMaxFields = 4096;

/// Compilers start the names that they make up with two underscores, or with `@`.
std::string users_name(const std::string& name) {
  return name.starts_with("__") || name.starts_with('@') ? "" : name;
}

}  // namespace

struct SpirvInterface::Walk {
  const Resource& resource;
  /// Otherwise it loads, and must not pass over anything.
  bool lists = false;
  std::vector<Field> fields;
};

SpirvInterface::SpirvInterface(const SpirvModule& module, Builder& builder)
    : module_(module), builder_(builder) {
  for (const SpirvInstruction& instruction : module.instructions()) {
    if (is_compute_entry(instruction)) {
      entry_points_.push_back({instruction.operands[1], instruction.text_at(2)});
    } else if (instruction.opcode == S::OpVariable) {
      add_resource(instruction);
    } else if (const auto number = module.decoration(instruction.result, spv::Decoration::SpecId)) {
      const std::string name = users_name(module.name_of(instruction.result));
      const bool is_taken = std::ranges::count(constants_, name, &SpecialisationConstant::name) > 0;
      constants_.push_back({instruction.result, *number,
                            name.empty() || is_taken ? fmt::format("spec_{}", *number) : name,
                            module.number_type(instruction.type)});
    }
  }
  std::ranges::stable_sort(resources_, {}, &Resource::slot);
  find_uses();
  find_shared_names();
}

void SpirvInterface::add_resource(const SpirvInstruction& variable) {
  using Class = spv::StorageClass;
  const auto storage = static_cast<Class>(variable.operands[0]);
  const SpirvId block = module_.pointee(variable.type);
  if (storage != Class::StorageBuffer && storage != Class::Uniform &&
      storage != Class::PushConstant)
    return;
  if (module_[block].opcode != S::OpTypeStruct) return;
  Resource resource{
      .variable = variable.result,
      .set = module_.decoration(variable.result, spv::Decoration::DescriptorSet).value_or(0),
      .binding = module_.decoration(variable.result, spv::Decoration::Binding).value_or(0),
      .name = users_name(module_.name_of(variable.result))};
  if (storage == Class::PushConstant) resource.form = Resource::Form::Push;
  if (storage == Class::Uniform && !module_.decoration(block, spv::Decoration::BufferBlock))
    resource.form = Resource::Form::Uniform;
  if (resource.name.empty()) resource.name = users_name(module_.name_of(block));
  if (resource.name.empty()) {
    resource.name =
        storage == Class::PushConstant
            ? "push"
            : fmt::format("binding{}{}", resource.set == 0 ? "" : fmt::format("{}_", resource.set),
                          resource.binding);
  }
  const auto has_its_name = [&](const Resource& other) {
    return other.name == resource.name && other.slot() != resource.slot();
  };
  while (std::ranges::any_of(resources_, has_its_name))
    resource.name += fmt::format("_{}", resource.binding);
  resources_.push_back(resource);
}

void SpirvInterface::find_uses() {
  for (const auto& entry : module_.functions()) {
    for (const SpirvBlock& block : entry.second.blocks) {
      for (const SpirvInstruction* access : block.instructions) {
        const S opcode = access->opcode;
        if (opcode != S::OpStore && !is_atomic(opcode)) continue;
        const auto used = std::ranges::find(resources_, module_.root_of(access->operands[0]),
                                            &Resource::variable);
        if (used != resources_.end()) used->is_written = true;
      }
    }
  }
}

void SpirvInterface::find_shared_names() {
  std::map<std::string, std::set<SpirvId>> owners;
  for (const SpecialisationConstant& constant : constants_) owners[constant.name] = {constant.id};
  for (const Resource& resource : resources_) {
    for (const Field& field : fields(resource)) {
      for (const std::string& name : {field.name, field.full_name, field.array, field.full_array})
        owners[name].insert(resource.variable);
    }
  }
  for (const auto& [name, ids] : owners) {
    if (ids.size() > 1 && !name.empty()) shared_names_.insert(name);
  }
}

const Resource* SpirvInterface::resource(SpirvId variable) const {
  const auto found = std::ranges::find(resources_, variable, &Resource::variable);
  return found == resources_.end() ? nullptr : &*found;
}

std::optional<uint32_t> SpirvInterface::length_of(SpirvId array) const {
  if (module_[array].opcode != S::OpTypeArray) return std::nullopt;
  const SpirvInstruction& length = module_[module_[array].operands[1]];
  return length.opcode == S::OpConstant ? std::optional(length.operands[0]) : std::nullopt;
}

void SpirvInterface::add_qualifiers(SpirvId id, uint32_t member, Field& place) const {
  using enum spv::Decoration;
  const auto has = [&](spv::Decoration which) {
    return module_.decoration(id, which, member).has_value();
  };
  place.is_read_only = place.is_read_only || has(NonWritable);
  place.is_volatile = place.is_volatile || has(Volatile) || has(Aliased);
  place.is_coherent = place.is_coherent || has(Coherent);
}

Field SpirvInterface::whole(const Resource& resource) const {
  Field place{.offset = builder_.constant(64, 0),
              .is_read_only = resource.form != Resource::Form::Storage};
  add_qualifiers(resource.variable, SpirvModule::kWhole, place);
  return place;
}

void SpirvInterface::name_field(const Resource& resource, Field& field) const {
  if (field.name.empty()) {
    const uint64_t word = field.offset.constant().value_or(0).get_ui() / 4;
    field.name = field.full_name =
        field.is_element ? resource.name : fmt::format("{}_{}", resource.name, word);
    return;
  }
  for (const auto& [name, full] :
       {std::pair{&field.name, &field.full_name}, {&field.array, &field.full_array}}) {
    if (!name->empty()) *full = resource.name + "." + *name;
    if (shared_names_.contains(*name)) *name = *full;
  }
}

Field SpirvInterface::member_of(SpirvId type, Term index, Field place) const {
  const std::optional<BigInt> fixed = index.constant();
  const uint32_t number = fixed.value_or(0).get_ui();
  const S opcode = module_[type].opcode;
  if (opcode == S::OpTypeStruct) {
    const std::string member = users_name(module_.member_name(type, number));
    if (!member.empty()) place.name += (place.name.empty() ? "" : ".") + member;
    if (member.empty() && place.is_element) place.indices.push_back(index);
    if (!place.member) place.member = number;
    add_qualifiers(type, number, place);
    place.offset =
        place.offset +
        place.offset.like(module_.decoration(type, spv::Decoration::Offset, number).value_or(0));
    return place;
  }
  const bool is_vector = opcode == S::OpTypeVector;
  const std::optional<uint32_t> stride =
      is_vector ? byte_size(module_.number_type(module_.lane_type(type)).value_or(Type::U32))
                : module_.decoration(type, spv::Decoration::ArrayStride);
  if (!stride) throw Unmodelled("keeps a matrix in a buffer");
  place.offset = place.offset + sext(index, 64) * place.offset.like(*stride);
  if (!is_vector && !std::exchange(place.is_in_array, true)) place.array = place.name;
  place.is_element = place.is_element || !fixed ||
                     (!is_vector && length_of(type).value_or(kShortArray + 1) > kShortArray);
  if (place.is_element) place.indices.push_back(index);
  if (!place.is_element && !place.name.empty())
    place.name +=
        is_vector && number < 4 ? fmt::format(".{}", "xyzw"[number]) : fmt::format("_{}", number);
  return place;
}

void SpirvInterface::walk(Walk& walk, SpirvId type, std::span<const Term> path,
                          const Field& place) const {
  const SpirvInstruction& definition = module_[type];
  const auto descend = [&](Term index, std::span<const Term> rest) {
    this->walk(walk, module_.member_type(type, index.constant().value_or(0).get_ui()), rest,
               member_of(type, index, place));
  };
  if (!path.empty()) return descend(path[0], path.subspan(1));
  if (const std::optional<Type> number = module_.number_type(type)) {
    Field& field = walk.fields.emplace_back(place);
    field.type = *number;
    return name_field(walk.resource, field);
  }
  uint32_t count = definition.opcode == S::OpTypeStruct   ? definition.operands.size()
                   : definition.opcode == S::OpTypeVector ? definition.operands[1]
                                                          : length_of(type).value_or(0);
  const bool is_array =
      definition.opcode == S::OpTypeArray || definition.opcode == S::OpTypeRuntimeArray;
  if (walk.lists && is_array && (count == 0 || count > kShortArray)) count = 1;
  if (!walk.lists && (count == 0 || walk.fields.size() + count > kMaxFields))
    throw Unmodelled("moves a matrix, a pointer or a very large value");
  for (uint32_t i = 0; i < count && walk.fields.size() < kMaxFields; ++i)
    descend(builder_.constant(32, i), {});
}

std::vector<Field> SpirvInterface::fields(const Resource& resource) const {
  Walk listing{resource, true};
  walk(listing, module_.pointee(module_[resource.variable].type), {}, whole(resource));
  return listing.fields;
}

std::vector<Field> SpirvInterface::fields_at(const Resource& resource,
                                             std::span<const Term> path) const {
  Walk access{resource};
  walk(access, module_.pointee(module_[resource.variable].type), path, whole(resource));
  return access.fields;
}

}  // namespace modcheck
