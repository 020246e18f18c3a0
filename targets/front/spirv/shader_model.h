// A whole compute shader as the conditions under which its divisions are undefined. The model may
// allow more than the shader does, and says where it is exact.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "oracle/contract.h"
#include "oracle/formula/builder.h"
#include "oracle/site.h"

namespace modcheck {

/// One input of the model's builder.
struct ShaderUnknown {
  enum class Role : uint8_t {
    /// Part of the invocation's place in the dispatch.
    Place,
    /// What the host chooses: a push or specialisation constant, or a buffer's contents.
    Input,
    /// A variable at the start of any one pass through a loop.
    LoopValue,
    /// A value after the last pass.
    LoopResult,
    /// What the model does not follow.
    Opaque,
  };

  Role role = Role::Opaque;
  Term term;
  /// What always holds of it.
  Term fact;
  /// Where this holds, a real run can give it the value that it has.
  Term exact;

  std::string name;
  Type type = Type::U32;
  /// For memory: which, the member of its block, and the byte in it.
  std::string memory;
  std::optional<uint32_t> member;
  std::optional<Term> offset;
  /// For an element of an array.
  std::vector<Term> indices;
  /// It stands for an element of an array that the shader does not read.
  bool is_unread_element = false;
  /// What a scenario that leaves it out gives it: a specialisation constant's default, or else 0.
  BigInt usual;

  /// For a loop value: its loop, and its value on entry and at the start of the next pass.
  size_t loop = 0;
  Term initial;
  Term next;
  bool is_relaxed = false;
};

struct ShaderLoop {
  Term entered;
  /// The pass goes round again.
  Term repeats;
};

struct Division {
  struct Fault {
    std::string cause;
    /// Of the operands alone, and with the way to them.
    Term condition;
    Term reached;
    /// How many loops had ended by then. That a loop has ended is a fact of its results, and is
    /// false inside it, so one question must not be about faults that differ in this.
    size_t loops_ended = 0;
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

struct ShaderModel {
  /// A new unknown that is never exact, and of which nothing is known.
  ShaderUnknown& add(ShaderUnknown::Role role, int width, bool has_sign = false) {
    const Term term = builder.input(width, has_sign);
    return unknowns.emplace_back(
        ShaderUnknown{role, term, builder.boolean(true), builder.boolean(false)});
  }

  /// `what` completes "it depends on ...".
  Term add_opaque(int width, std::string what) {
    add(ShaderUnknown::Role::Opaque, width).name = std::move(what);
    return unknowns.back().term;
  }

  Builder builder;
  /// By input number.
  std::deque<ShaderUnknown> unknowns;
  std::vector<ShaderLoop> loops;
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
