#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "oracle/model/model.h"
#include "oracle/site.h"

namespace modcheck {

struct Division {
  struct Fault {
    std::string cause;
    /// Of the operands alone, and with the way to them.
    Term condition;
    Term reached;
    /// As `Outside::stage`.
    size_t stage = 0;
  };

  uint32_t id = 0;
  Location location;
  std::string expression;
  std::vector<Fault> faults;
  /// Why `faults` may not be all, if they may not.
  std::string obstacle;
};

/// Something that an assumption can name.
struct ShaderName {
  Term term;
  Type type = Type::U32;
  /// For an array: each element that the shader reads. `term` is then one that it does not.
  std::vector<Term> elements;
  /// A built-in variable that the shader declares, which a witness shows.
  bool is_shown = false;
};

/// A whole compute shader as the conditions under which its divisions are undefined.
struct ShaderModel : Model {
  /// Every integer division and remainder, in the module's order.
  std::vector<Division> divisions;
  std::map<std::string, ShaderName> names;
  /// Other spellings of those names, such as `block.member`.
  std::map<std::string, std::string> aliases;
  /// The memory of the storage buffers, if the shader writes any.
  std::set<std::string> storage;
  /// Completes "the code ...", if a path could not be followed to its end.
  std::string gap;
};

/// Values for one concrete run.
struct Scenario {
  void store(const std::string& name, const BigInt& offset, int width, const BigInt& value) {
    for (int i = 0; i < width / 8; ++i) memory[{name, offset + i}] = (value >> 8 * i) & 0xff;
  }

  /// Empty if none of its bytes was stored.
  std::optional<BigInt> load(const std::string& name, const BigInt& offset, int width) const {
    std::optional<BigInt> value;
    for (int i = 0; i < width / 8; ++i) {
      if (const auto byte = memory.find({name, offset + i}); byte != memory.end())
        value = value.value_or(0) | byte->second << 8 * i;
    }
    return value;
  }

  /// By an unknown's name. For an array, it fills the elements that `memory` lacks.
  std::map<std::string, BigInt> values;
  /// Byte by byte, since views of one buffer may differ in type.
  std::map<std::pair<std::string, BigInt>, BigInt> memory;
  /// A run with its loops has confirmed it, so later passes play a part.
  bool is_replayed = false;
};

/// The least maxComputeWorkGroupCount that Vulkan allows, and so the most that is portable.
constexpr uint32_t kMostGroups = 65535;

}  // namespace modcheck
