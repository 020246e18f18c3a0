#include "targets/front/spirv/kernel_binding.h"

#include <fmt/format.h>

#include <cstring>

#include "oracle/errors.h"
#include "oracle/text.h"
#include "oracle/value.h"

namespace modcheck {

namespace {

std::map<std::string, std::string> settings(const std::vector<std::string>& words,
                                            std::string_view option) {
  std::map<std::string, std::string> values;
  for (const std::string& word : words) {
    const size_t equals = word.find('=');
    if (equals == std::string::npos)
      throw InputError(fmt::format("{} takes NAME=VALUE, not '{}'", option, word));
    values[std::string(trim(word.substr(0, equals)))] = trim(word.substr(equals + 1));
  }
  return values;
}

struct Array {
  bool answers_to(const std::string& text) const {
    return text == element.name || text == element.full_name || text == resource->name ||
           text == fmt::format("{}.{}", resource->set, resource->binding) ||
           (resource->set == 0 && text == std::to_string(resource->binding));
  }

  const Resource* resource = nullptr;
  Field element;
};

std::string listing(const std::vector<Array>& arrays) {
  std::string text;
  for (const auto& [resource, element] : arrays) {
    text += fmt::format("\n  {}.{}  {} {}[]{}{}", resource->set, resource->binding,
                        name(element.type), element.name, resource->is_read ? ", read" : "",
                        resource->is_written ? ", written" : "");
  }
  return text;
}

}  // namespace

Operands find_operands(const SpirvInterface& interface, const SourceRequest& request) {
  std::vector<Array> arrays;
  for (const Resource& resource : interface.resources()) {
    const std::vector<Field> fields = interface.fields(resource);
    const auto element = std::ranges::find(fields, true, &Field::is_element);
    if (resource.form == Resource::Form::Storage && element != fields.end())
      arrays.push_back({&resource, *element});
  }
  const auto fail = [&](std::string_view cause) {
    throw InputError(
        fmt::format("{} {}. `check` takes a kernel like out[i] = f(a[i], b[i]): name its buffers "
                    "as in --bind a=0,b=1,out=2, or use `modcheck audit`. Its arrays:{}",
                    request.path, cause, arrays.empty() ? " none" : listing(arrays)));
  };

  std::array<const Array*, 3> roles{};
  for (const auto& [role, buffer] : settings(request.bindings, "--bind")) {
    const auto named = std::ranges::find_if(
        arrays, [&, text = buffer](const Array& array) { return array.answers_to(text); });
    if (named == arrays.end()) fail(fmt::format("has no array '{}'", buffer));
    roles[index_of_name(role, std::array{"a", "b", "out"}, "operand of --bind")] = &*named;
  }
  auto& [a, b, result] = roles;
  const auto is = [](const Array* role, const Array& array) {
    return role != nullptr && role->resource->slot() == array.resource->slot();
  };
  for (const Array& array : arrays) {
    if (array.resource->is_written && result == nullptr) result = &array;
  }
  // A kernel may read the result back, so that buffer is an input only if one is still wanted.
  for (const bool in_place : {false, true}) {
    for (const Array& array : arrays) {
      if (!array.resource->is_read || is(result, array) != in_place || is(a, array) || is(b, array))
        continue;
      if (a == nullptr || b == nullptr) (a == nullptr ? a : b) = &array;
    }
  }
  if (request.bindings.empty() && b != nullptr && b < a) std::swap(a, b);
  if (a == nullptr || result == nullptr) fail("does not read one array and write another");
  const Type type = a->element.type;
  for (const Array* role : roles) {
    if (role != nullptr && role->element.type != type)
      fail("has operands and a result of different types");
  }
  return {a->resource, b == nullptr ? nullptr : b->resource, result->resource, type};
}

Constants::Constants(const SpirvInterface& interface, const SourceRequest& request, Of owner)
    : interface_(interface), values_(settings(request.constants, "--constant")) {
  std::vector<std::string> names;
  if (owner == Of::Kernel) names.emplace_back(kGroupCount);
  for (const SpecialisationConstant& constant : interface.constants())
    names.push_back(constant.name);
  for (const Resource& resource : interface.resources()) {
    for (const Field& field : interface.fields(resource)) {
      if (field.is_element || owner != Of::Kernel) continue;
      names.push_back(field.name);
      if (auto given = values_.extract(field.full_name)) values_[field.name] = given.mapped();
    }
  }
  for (const auto& entry : values_) {
    if (std::ranges::contains(names, entry.first)) continue;
    throw InputError(fmt::format("{} has no constant '{}'. It has: {}", request.path, entry.first,
                                 names.empty() ? "none" : join(names, ", ")));
  }
}

std::map<std::string, std::string> Constants::specialise(SpirvValues& values,
                                                         Dispatch& dispatch) const {
  std::map<uint32_t, Bits> given;
  for (const SpecialisationConstant& constant : interface_.constants()) {
    const std::optional<Bits> bits = value_of(constant.name, constant.type.value_or(Type::U32));
    if (bits && given.try_emplace(constant.number, *bits).first->second != *bits) {
      throw InputError(fmt::format("--constant gives constant_id {} two values, one as {}",
                                   constant.number, constant.name));
    }
  }
  std::map<std::string, std::string> shown;
  for (const SpecialisationConstant& constant : interface_.constants()) {
    const Type type = constant.type.value_or(Type::U32);
    if (const auto bits = given.find(constant.number); bits != given.end()) {
      values.specialised[constant.id] = constant.type
                                            ? values.builder().constant(width(type), bits->second)
                                            : values.builder().boolean(bits->second != 0);
      std::vector<uint8_t>& bytes = dispatch.specialisations[constant.number];
      bytes.resize(byte_size(type));
      std::memcpy(bytes.data(), &bits->second, bytes.size());
    }
    const Term value = values.get({}, constant.id).scalars.at(0).bits;
    shown[constant.name] = format_value(type, value.constant().value().get_ui());
  }
  return shown;
}

std::optional<Bits> Constants::value_of(const std::string& name, Type type) const {
  const auto found = values_.find(name);
  if (found == values_.end()) return std::nullopt;
  const std::string text = lower_case(found->second);
  return parse_value(type, text == "true" ? "1" : text == "false" ? "0" : text);
}

}  // namespace modcheck
