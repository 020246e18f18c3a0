#pragma once

#include <map>

#include "targets/front/spirv/spirv_interface.h"
#include "targets/kernel/signature.h"

namespace modcheck {

/// A compute shader's buffers and constants, as the parameters of a kernel.
struct ShaderSignature : KernelSignature {
  /// One variable's way of seeing the array in a buffer.
  struct View {
    uint32_t parameter = 0;
    /// The member of its block that the array is, and the parameter for its length if that is open.
    uint32_t member = 0;
    std::optional<uint32_t> length;
    /// Its elements lie apart, as under `std140`, or are of several types.
    bool is_irregular = false;
  };

  /// Throws InputError.
  ShaderSignature(const SpirvModule& module, const SpirvInterface& shader, std::string label);

  /// By variable.
  std::map<SpirvId, View> views;
  std::map<SpirvId, uint32_t> arguments;
  /// The parameters that a device is given. The lengths come after them.
  size_t passed = 0;
};

/// What `--constant` says of a shader's specialisation constants.
struct Specialisations {
  /// Takes them out of the option's words. Throws InputError.
  Specialisations(const SpirvModule& module, const SpirvInterface& shader,
                  std::vector<std::string>& words);

  /// By number.
  std::map<uint32_t, Bits> given;
  std::map<uint32_t, std::vector<uint8_t>> bytes;
  /// Such as `N = 4`, for each, whether given or the module's own.
  std::vector<std::string> values;
  std::vector<std::string> names;
};

}  // namespace modcheck
