#include "targets/kernel/signature.h"

#include <fmt/format.h>

#include <algorithm>

#include "oracle/errors.h"
#include "oracle/text.h"
#include "oracle/value.h"

namespace modcheck {

namespace {

/// Of a thread's place, the block's place, the block's extent and the grid's.
std::string register_name(bool for_shaders, size_t which, size_t dimension) {
  constexpr std::array kUsual{"threadIdx", "blockIdx", "blockDim", "gridDim"};
  constexpr std::array kOfShaders{"gl_LocalInvocationID", "gl_WorkGroupID", "gl_WorkGroupSize",
                                  "gl_NumWorkGroups"};
  return fmt::format("{}.{}", (for_shaders ? kOfShaders : kUsual)[which], "xyz"[dimension]);
}

}  // namespace

std::optional<Type> KernelSignature::usual_type() const {
  std::vector<Type> types;
  for (size_t i = 0; i < details.size(); ++i) {
    if (interface.parameters[i].is_array && details[i].is_typed)
      types.push_back(interface.parameters[i].type);
  }
  if (types.empty()) return std::nullopt;
  return std::ranges::max(types, {}, [&](Type type) { return std::ranges::count(types, type); });
}

bool KernelSignature::has_array_of(Type type) const {
  return std::ranges::any_of(interface.parameters,
                             [&](const Parameter& parameter) {
                               return parameter.is_array && holds(parameter, type);
                             }) ||
         !usual_type();
}

bool KernelSignature::holds(const Parameter& parameter, Type type) const {
  return parameter.type == type || (is_signless && !is_float(type) && !is_float(parameter.type) &&
                                    width(parameter.type) == width(type));
}

std::string Slots::name(uint32_t slot) const {
  if (slot < first_) return signature_.interface.parameters[slot].name;
  if (slot == size()) return "length";
  return register_name(promises_of(signature_.platform).has_shader_names, 2 + (slot - first_) / 3,
                       (slot - first_) % 3);
}

Type Slots::type(uint32_t slot) const {
  return slot < first_    ? signature_.interface.parameters[slot].type
         : slot == size() ? Type::U64
                          : Type::U32;
}

std::optional<uint32_t> Slots::find(std::string_view name) const {
  for (uint32_t slot = 0; slot < first_; ++slot) {
    const Parameter& parameter = signature_.interface.parameters[slot];
    if (!parameter.is_array && signature_.details[slot].length_unit == 0 &&
        (parameter.name == name || std::ranges::contains(parameter.other_names, name)))
      return slot;
  }
  for (uint32_t i = 0; i < 6 && signature_.has_launch; ++i) {
    if (name == register_name(false, 2 + i / 3, i % 3) ||
        name == register_name(true, 2 + i / 3, i % 3))
      return first_ + i;
  }
  return std::nullopt;
}

std::string Slots::listing() const {
  std::vector<std::string> names = signature_.other_constants;
  for (uint32_t slot = 0; slot < first_; ++slot) {
    if (find(name(slot)) == slot) names.push_back(name(slot));
  }
  if (signature_.has_launch) names.insert(names.end(), {name(block(0)), name(grid(0))});
  return names.empty() ? "none" : join(names, ", ");
}

std::vector<std::string> Slots::place_names() const {
  std::vector<std::string> names(6);
  for (size_t i = 0; i < names.size(); ++i)
    names[i] = register_name(promises_of(signature_.platform).has_shader_names, i / 3, i % 3);
  return names;
}

std::map<std::string, std::string> read_assignments(const std::vector<std::string>& words,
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

Bits parse_constant(Type type, const std::string& name, const std::string& text) try {
  const std::string plain = lower_case(text);
  return parse_value(type, plain == "true" ? "1" : plain == "false" ? "0" : plain);
} catch (const InputError& error) {
  throw InputError(fmt::format("--constant {}: {}", name, error.what()));
}

}  // namespace modcheck
