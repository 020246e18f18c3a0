// PTX as it is written. Nothing here knows what an instruction does.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace modcheck {

struct PtxOperand {
  enum class Kind : uint8_t {
    /// A register, a variable, a label or a function.
    Name,
    Number,
    /// `[name + offset]`.
    Address,
    /// `{a, b}`.
    Vector,
    /// `p|q`.
    Pair,
    /// `(a, b)`, in a call.
    List,
    /// Any other expression, which is not understood.
    Other,
  };

  Kind kind = Kind::Other;
  std::string text;
  /// By `!` before a name, or by `-` before a number.
  bool is_negated = false;
  int64_t offset = 0;
  std::vector<PtxOperand> parts;
};

/// A register, a parameter or a variable. No word here has its leading dot.
struct PtxVariable {
  std::string name;
  /// `reg`, `param`, `local`, `shared`, `const` or `global`.
  std::string space;
  std::string type;
  /// The N of `%r<N>`, which declares `%r0` and those after it.
  std::optional<uint64_t> register_count;
  /// For an array, over all its dimensions. It is 0 for `name[]`.
  std::optional<uint64_t> length;
  uint64_t alignment = 0;
  bool is_pointer = false;
  bool is_extern = false;
  /// False if it has an attribute or an initial value that is not understood.
  bool is_understood = true;
  std::vector<PtxOperand> initial_values;
};

/// A `.loc` directive.
struct PtxPlace {
  uint64_t file = 0;
  int line = 0;
  int column = 0;
  /// The index of the call's place, which comes earlier.
  std::optional<size_t> inlined_at;
};

/// An instruction, or a directive that is not known.
struct PtxOperation {
  std::string name;
  /// With the types, in their order.
  std::vector<std::string> modifiers;
  std::optional<PtxOperand> guard;
  std::vector<PtxOperand> operands;
  int line = 0;
  int column = 0;
  /// An index into `PtxFile::places`.
  std::optional<size_t> place;
};

struct PtxLabel {
  std::string name;
  /// If it names a `.branchtargets` list, and not a place.
  std::vector<std::string> targets;
};

/// A `{`, with the labels that it is the scope of.
struct PtxScopeStart {
  std::vector<std::string> labels;
};
struct PtxScopeEnd {};

using PtxStatement = std::variant<PtxOperation, PtxVariable, PtxLabel, PtxScopeStart, PtxScopeEnd>;

struct PtxFunction {
  std::string name;
  bool is_kernel = false;
  bool is_visible = false;
  int line = 0;
  /// That of its first `.loc`.
  std::optional<size_t> place;
  std::vector<PtxVariable> results;
  std::vector<PtxVariable> parameters;
  /// Such as `maxntid`, each with its numbers.
  std::map<std::string, std::vector<std::string>> directives;
  /// With its outer braces. Empty for a declaration.
  std::vector<PtxStatement> body;
};

struct PtxFile {
  std::string path;
  /// A definition takes the place of its declaration.
  std::map<std::string, PtxFunction> functions;
  std::map<std::string, PtxVariable> variables;
  /// What `.file` directives name.
  std::map<uint64_t, std::string> sources;
  std::vector<PtxPlace> places;
};

}  // namespace modcheck
