#pragma once

#include <gmpxx.h>

#include <tuple>
#include <vector>

#include "oracle/type.h"

namespace modcheck {

using BigInt = mpz_class;

inline BigInt two_to(int exponent) { return BigInt(1) << exponent; }

/// Every operation is total: a zero divisor gives 0, a shift past the width shifts everything out,
/// and a float that an integer cannot hold converts to 0. Lifters state undefined behaviour
/// separately. A float is its bit pattern, and a truth value is one bit.
enum class Op : uint8_t {
  Input,
  Constant,
  /// Evaluates to its operand, but the platform promises no such thing, so a proof may not use it.
  Loose,
  Add,
  Sub,
  Mul,
  UDiv,
  URem,
  SDiv,
  SRem,
  FloorDiv,
  FloorMod,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  PopCount,
  LeadingZeros,
  TrailingZeros,
  Eq,
  ULess,
  SLess,
  Select,
  ZeroExtend,
  SignExtend,
  Truncate,
  FAdd,
  FMul,
  FDiv,
  FMod,
  FRemainder,
  FMulAdd,
  FFloor,
  FCeil,
  FTrunc,
  FRoundEven,
  FRoundAway,
  FEq,
  FLess,
  FConvert,
  FromSigned,
  FromUnsigned,
  ToSigned,
  ToUnsigned,
};

constexpr bool is_division(Op op) { return op >= Op::UDiv && op <= Op::FloorMod; }
constexpr bool is_float_op(Op op) { return op >= Op::FAdd; }
int arity(Op op);

/// A node's index in its formula.
using Ref = uint32_t;

/// The width of a mathematical integer, which never wraps and reads as signed.
constexpr int kUnbounded = 0;

struct Node {
  Op op = Op::Constant;
  /// What a float operation reads. For an input, a signed type if it is best read as signed.
  Type from = Type::U64;
  /// What a float operation writes.
  Type to = Type::U64;
  int width = 1;
  std::array<Ref, 3> args{};
  /// An input's number, or a constant's place in `Formula::constants`.
  uint32_t index = 0;

  auto operator<=>(const Node&) const = default;
};

/// A typed, loop-free graph. Operands come before the nodes that use them.
struct Formula {
  std::vector<Node> nodes;
  /// Unsigned, except where unbounded.
  std::vector<BigInt> constants;
  std::vector<Ref> outputs;

  /// One more than the highest input number in use.
  size_t input_count() const;
  bool contains(Op op) const;
  bool has_floats() const;

  /// A signed width that holds every value of every unbounded node, or kUnbounded if none does.
  int sufficient_width() const;

  bool operator==(const Formula&) const = default;
  bool operator<(const Formula& other) const {
    return std::tie(nodes, constants, outputs) <
           std::tie(other.nodes, other.constants, other.outputs);
  }
};

}  // namespace modcheck
