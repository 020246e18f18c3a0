#pragma once

#include "targets/front/spirv/spirv_interface.h"
#include "targets/run/runner.h"
#include "targets/source.h"

namespace modcheck {

/// The buffers of an elementwise kernel.
struct Operands {
  const Resource* a = nullptr;
  /// Null for a kernel that has its divisor built in.
  const Resource* b = nullptr;
  const Resource* result = nullptr;
  Type type = Type::I32;
};

/// Inputs are the arrays that the kernel reads, in the order of their bindings, and the result is
/// the one that it writes, unless `--bind` says otherwise. Throws InputError.
Operands find_operands(const SpirvInterface& interface, const SourceRequest& request);

constexpr auto kGroupCount = "gl_NumWorkGroups.x";

/// What `--constant` gives.
class Constants {
 public:
  /// A function has only specialisation constants.
  enum class Of : uint8_t { Kernel, Function };

  /// Throws InputError for a name that the shader lacks.
  Constants(const SpirvInterface& interface, const SourceRequest& request, Of owner = Of::Kernel);

  /// Gives the specialisation constants their values, in the formula and on the device. Returns the
  /// value that each has by name, whether given or the module's own.
  std::map<std::string, std::string> specialise(SpirvValues& values, Dispatch& dispatch) const;

  /// Throws InputError for a value that the type cannot hold.
  std::optional<Bits> value_of(const std::string& name, Type type) const;

 private:
  const SpirvInterface& interface_;
  std::map<std::string, std::string> values_;
};

}  // namespace modcheck
