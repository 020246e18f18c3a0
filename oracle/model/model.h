#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "oracle/formula/builder.h"
#include "oracle/site.h"

// What a prover is told of a function, a rule or a kernel. A model may allow more than the code
// does, and says where it is exact.

namespace modcheck {

/// One input of a model's builder.
struct Unknown {
  enum class Role : uint8_t {
    /// What the caller chooses: an argument, a constant, or a buffer's contents.
    Input,
    /// An element of a kernel's operands, which is the same problem at every place.
    Operand,
    /// Part of the launch, or of a thread's place in it.
    Place,
    /// A variable at the start of any one pass through a loop, or the number of that pass.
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
  /// It stands for an element of an array that the code does not read.
  bool is_unread_element = false;
  /// What a run that leaves it out gives it: a specialisation constant's default, or else 0.
  BigInt usual;

  /// For a loop value: its loop, and its value on entry and at the start of the next pass.
  size_t loop = 0;
  /// A loop result has its value inside the last pass as `initial`.
  Term initial;
  Term next;
  /// What induction has shown of it, wherever its loop is entered. `fact` includes it.
  std::vector<Term> invariants;
};

/// A loop that was walked once, from any state that it could be in.
struct Loop {
  Term entered;
  /// The pass goes round again.
  Term repeats;
  /// The inputs from this number on belong to one pass, or come after the loop.
  uint32_t first_input = 0;
  std::vector<Term> values;
  /// Numbers the pass, from 0. Nothing is known of it until the passes are counted.
  Term pass;
  Location location;
};

/// A part of `--assume`.
struct Assumption {
  Term condition;
  /// What stands in it for the name of an array, or of two.
  std::vector<Term> elements;
};

/// That something never happens.
struct Claim {
  Term fails;
  /// Numbers the ways in which it can fail, each of which is one finding.
  Term cause;
};

class Model {
 public:
  /// Nothing is known of it yet. Only an input, an operand or a place starts out exact.
  Unknown& add(Unknown::Role role, int width, bool has_sign = false) {
    Unknown& unknown = (*this)[builder.input(width, has_sign)];
    unknown.role = role;
    unknown.exact = builder.boolean(role <= Unknown::Role::Place);
    return unknown;
  }

  /// `what` completes "it depends on ...".
  Term add_opaque(int width, std::string what) {
    Unknown& unknown = add(Unknown::Role::Opaque, width);
    unknown.name = std::move(what);
    return unknown.term;
  }

  /// An input that was made in the builder itself is opaque.
  Unknown& operator[](Term input) {
    const auto [place, is_new] = unknowns_.try_emplace(input.node().index);
    if (is_new)
      place->second = {
          .term = input, .fact = builder.boolean(true), .exact = builder.boolean(false)};
    return place->second;
  }

  Builder builder;
  /// What every question takes for granted.
  Term given = builder.boolean(true);
  std::vector<Loop> loops;

 private:
  std::map<uint32_t, Unknown> unknowns_;
};

}  // namespace modcheck
