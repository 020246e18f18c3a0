#pragma once

#include "targets/source.h"
#include "targets/spirv/spirv_interface.h"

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
  /// Throws InputError for a name that the kernel lacks.
  Constants(const SpirvInterface& interface, const SourceRequest& request);

  /// Throws InputError for a value that the type cannot hold.
  std::optional<Bits> value_of(const std::string& name, Type type) const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace modcheck
