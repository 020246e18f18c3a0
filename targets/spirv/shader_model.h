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
struct Unknown {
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
  /// For memory: which, and the byte in it.
  std::string memory;
  std::optional<Term> offset;
  /// For an element of an array.
  std::optional<Term> index;

  /// For a loop value: its loop, and its value on entry and at the start of the next pass.
  size_t loop = 0;
  Term initial;
  Term next;
};

struct Loop {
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
  };

  uint32_t id = 0;
  Location location;
  std::string expression;
  std::vector<Fault> faults;
  /// The model lacks its operands.
  bool is_unmodelled = false;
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
  Unknown& add(Unknown::Role role, int width, bool has_sign = false) {
    const Term term = builder.input(width, has_sign);
    return unknowns.emplace_back(
        Unknown{role, term, builder.boolean(true), builder.boolean(false)});
  }

  /// `what` completes "it depends on ...".
  Term add_opaque(int width, std::string what) {
    add(Unknown::Role::Opaque, width).name = std::move(what);
    return unknowns.back().term;
  }

  Builder builder;
  /// By input number.
  std::deque<Unknown> unknowns;
  std::vector<Loop> loops;
  /// Every integer division and remainder, in the module's order.
  std::vector<Division> divisions;
  std::map<std::string, ShaderName> names;
  /// Completes "the code ...", if a path could not be followed to its end.
  std::string gap;
};

/// Values for one concrete run.
struct Scenario {
  /// By an unknown's name. For an array, it fills the elements that `memory` lacks.
  std::map<std::string, BigInt> values;
  std::map<std::pair<std::string, BigInt>, BigInt> memory;
};

/// The least maxComputeWorkGroupCount that Vulkan allows, and so the most that is portable.
constexpr uint32_t kMostGroups = 65535;

}  // namespace modcheck
