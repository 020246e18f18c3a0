#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "oracle/type.h"

// What a kernel takes, and one way to start it, in the same terms for every language.

namespace modcheck {

/// One thing that a driver is handed.
struct Argument {
  enum class Form : uint8_t {
    /// Bytes that are passed by value, among which may be arrays' addresses. In Vulkan, the push
    /// constants.
    Value,
    /// Vulkan's buffers. The bytes come first, and then the array, if there is one.
    Storage,
    Uniform,
    /// OpenCL's pointer to this many bytes of local memory.
    Local,
  };

  /// Two such pointers fit in the least local memory that a device has.
  static constexpr uint32_t kLocalBytes = 1 << 14;

  Form form = Form::Value;
  uint32_t size = 0;
  uint32_t set = 0;
  uint32_t binding = 0;
};

/// A number or an array that a kernel takes. A struct has one for each member.
struct Parameter {
  std::string name;
  /// Such as its position, its binding or its name with its block's in front.
  std::vector<std::string> other_names;
  /// For an array, of its elements.
  Type type = Type::I32;
  bool is_array = false;
  /// Where its value or its address lies. In a Storage argument, where the array starts.
  uint32_t argument = 0;
  uint32_t offset = 0;
};

struct KernelInterface {
  std::vector<Argument> arguments;
  std::vector<Parameter> parameters;
  /// Vulkan's specialisation constants, by id.
  std::map<uint32_t, std::vector<uint8_t>> specialisations;
  /// For CUDA's `extern __shared__`.
  uint32_t shared_bytes = 0;
  bool has_barriers = false;
};

using Extents = std::array<uint32_t, 3>;

struct Launch {
  /// An array, as a launch uses it. One that is not listed is a null pointer, or in Vulkan a small
  /// buffer.
  struct Array {
    uint32_t parameter = 0;
    uint64_t bytes = 0;
    /// Whether the device needs what the host put there, and the host what the device left.
    bool is_sent = true;
    bool is_fetched = false;
  };

  /// By parameter, the bits of each number.
  std::vector<Bits> values;
  std::vector<Array> arrays;
  Extents block{1, 1, 1};
  Extents grid{1, 1, 1};
};

}  // namespace modcheck
