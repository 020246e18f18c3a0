#include "targets/run/argument_bytes.h"

#include <cstring>
#include <stdexcept>

namespace modcheck {

std::vector<std::vector<std::byte>> argument_bytes(const KernelInterface& interface,
                                                   const Launch& launch) {
  std::vector<std::vector<std::byte>> all;
  all.reserve(interface.arguments.size());
  for (const Argument& argument : interface.arguments) all.emplace_back(argument.size);
  for (size_t i = 0; i < interface.parameters.size(); ++i) {
    const Parameter& parameter = interface.parameters[i];
    if (parameter.is_array) continue;
    std::vector<std::byte>& bytes = all.at(parameter.argument);
    if (parameter.offset + byte_size(parameter.type) > bytes.size())
      throw std::logic_error(parameter.name + " lies outside its argument");
    std::memcpy(&bytes[parameter.offset], &launch.values.at(i), byte_size(parameter.type));
  }
  return all;
}

}  // namespace modcheck
