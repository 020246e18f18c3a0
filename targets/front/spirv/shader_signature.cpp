#include "targets/front/spirv/shader_signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "oracle/errors.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

constexpr uint64_t kLargestConstants = 1 << 16;

/// A module with no signed type, as MLIR writes them, says nothing about signs.
bool has_no_signs(const SpirvModule& module) {
  return std::ranges::none_of(module.instructions(), [](const SpirvInstruction& type) {
    return type.opcode == spv::Op::OpTypeInt && type.operands[1] != 0;
  });
}

SpirvId array_type(const SpirvModule& module, SpirvId variable, uint32_t member) {
  return module.member_type(module.pointee(module[variable].type), member);
}

uint32_t stride_of(const SpirvModule& module, SpirvId variable, uint32_t member) {
  return module.decoration(array_type(module, variable, member), spv::Decoration::ArrayStride)
      .value_or(0);
}

class SignatureMaker {
 public:
  SignatureMaker(const SpirvModule& module, ShaderSignature& signature)
      : module_(module), signature_(signature), interface_(signature.interface) {}

  void add(const Resource& resource, const std::vector<Field>& fields) {
    using enum Argument::Form;
    if (slot_ != resource.slot()) {
      const Argument::Form form = resource.form == Resource::Form::Push      ? Value
                                  : resource.form == Resource::Form::Uniform ? Uniform
                                                                             : Storage;
      interface_.arguments.push_back(
          {.form = form, .set = resource.set, .binding = resource.binding});
    }
    slot_ = resource.slot();
    signature_.arguments[resource.variable] = interface_.arguments.size() - 1;
    const auto first = std::ranges::find(fields, true, &Field::is_element);
    const bool has_array = resource.form == Resource::Form::Storage && first != fields.end() &&
                           stride_of(module_, resource.variable, first->member.value()) != 0;
    std::vector<Field> element;
    for (const Field& field : fields) {
      if (has_array && field.member == first->member) {
        element.push_back(field);
      } else if (!field.is_element) {
        parameter_for(field, false).other_names.push_back(field.full_name);
      }
    }
    if (has_array) add_array(resource, element);
  }

 private:
  /// Two views of one buffer share their parameters.
  Parameter& parameter_for(const Field& field, bool is_array) {
    const uint32_t argument = interface_.arguments.size() - 1;
    const uint64_t offset = field.offset.constant().value().get_ui();
    if (offset > kLargestConstants)
      throw InputError(signature_.label + " has more than 64 KiB of constants in one block");
    uint32_t& size = interface_.arguments.back().size;
    size =
        std::max<uint32_t>(size, is_array ? offset : (offset + byte_size(field.type) + 3) / 4 * 4);
    for (Parameter& other : interface_.parameters) {
      const bool overlaps = (other.is_array || offset < other.offset + byte_size(other.type)) &&
                            (is_array || other.offset < offset + byte_size(field.type));
      if (other.argument != argument || !overlaps) continue;
      if (other.is_array != is_array || other.offset != offset ||
          (!is_array && width(other.type) != width(field.type)))
        throw InputError(
            fmt::format("{} has `{}` and `{}` in the same bytes of a buffer: keep the operands in "
                        "arrays that end their buffers",
                        signature_.label, other.name, field.name));
      other.other_names.push_back(field.name);
      return other;
    }
    signature_.add({.name = field.name,
                    .type = field.type,
                    .is_array = is_array,
                    .argument = argument,
                    .offset = static_cast<uint32_t>(offset)},
                   {.lanes = 0});
    return interface_.parameters.back();
  }

  void add_array(const Resource& resource, const std::vector<Field>& element) {
    Field start = element[0];
    const uint32_t member = start.member.value();
    const uint32_t stride = stride_of(module_, resource.variable, member);
    if (!start.array.empty())
      std::tie(start.name, start.full_name) = std::tie(start.array, start.full_array);
    Parameter& array = parameter_for(start, true);
    array.other_names.insert(
        array.other_names.end(),
        {fmt::format("{}.{}", resource.set, resource.binding), start.full_name, resource.name});
    if (resource.set == 0) array.other_names.push_back(std::to_string(resource.binding));
    const uint32_t number = &array - interface_.parameters.data();
    uint32_t& lanes = signature_.details[number].lanes;
    const uint32_t own = std::max<uint32_t>(stride / byte_size(array.type), 1);
    lanes = lanes == 0 ? own : std::min(lanes, own);
    const bool is_alike = std::ranges::all_of(
        element, [&](const Field& field) { return width(field.type) == width(start.type); });
    const bool is_dense =
        element.size() * byte_size(start.type) == stride ||
        module_[module_.member_type(array_type(module_, resource.variable, member), 0)].opcode ==
            spv::Op::OpTypeArray;
    signature_.views[resource.variable] = {
        .parameter = number, .member = member, .is_irregular = !is_alike || !is_dense};
  }

  const SpirvModule& module_;
  ShaderSignature& signature_;
  KernelInterface& interface_;
  std::optional<decltype(Resource().slot())> slot_;
};

}  // namespace

ShaderSignature::ShaderSignature(const SpirvModule& module, const SpirvInterface& shader,
                                 std::string label)
    : KernelSignature{.label = std::move(label), .is_signless = has_no_signs(module)} {
  SignatureMaker maker(module, *this);
  for (const Resource& resource : shader.resources()) maker.add(resource, shader.fields(resource));
  passed = interface.parameters.size();
  for (auto& [variable, view] : views) {
    if (module[array_type(module, variable, view.member)].opcode != spv::Op::OpTypeRuntimeArray)
      continue;
    view.length = interface.parameters.size();
    add({.name = interface.parameters[view.parameter].name + ".length", .type = Type::U32},
        {.length_unit = stride_of(module, variable, view.member)});
  }
}

Specialisations::Specialisations(const SpirvModule& module, const SpirvInterface& shader,
                                 std::vector<std::string>& words) {
  std::map<std::string, std::string> assigned = read_assignments(words, "--constant");
  for (const SpecialisationConstant& constant : shader.constants()) {
    const auto text = assigned.extract(names.emplace_back(constant.name));
    if (!text) continue;
    const Bits bits =
        parse_constant(constant.type.value_or(Type::U32), constant.name, text.mapped());
    if (given.try_emplace(constant.number, bits).first->second != bits)
      throw InputError(fmt::format("--constant gives constant_id {} two values, one as {}",
                                   constant.number, constant.name));
  }
  for (const SpecialisationConstant& constant : shader.constants()) {
    const Type type = constant.type.value_or(Type::U32);
    Bits bits = literal_of(module[constant.id]).value_or(0);
    if (given.contains(constant.number)) {
      bits = given.at(constant.number);
      bytes[constant.number].resize(byte_size(type));
      std::memcpy(bytes[constant.number].data(), &bits, byte_size(type));
    }
    values.push_back(
        fmt::format("{} = {}", constant.name,
                    format_value(type, constant.type ? bits & all_ones(type) : Bits{bits != 0})));
  }
  words.clear();
  for (const auto& [name, text] : assigned) words.push_back(fmt::format("{}={}", name, text));
}

}  // namespace modcheck
