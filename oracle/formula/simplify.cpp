// Identities that undo a compiler's bookkeeping, so that the prover sees the user's arithmetic.
// A constant operand of a commutative operation is on the right.

#include "oracle/formula/lane.h"
#include "oracle/formula/terms.h"

namespace modcheck {
namespace {

using Simpler = std::optional<Term>;

bool is_op(Term x, Op op) { return x.node().op == op; }
bool is_not(Term x) { return is_op(x, Op::Xor) && x.operand(1).is(-1); }
bool is_extension(Term x) { return is_op(x, Op::ZeroExtend) || is_op(x, Op::SignExtend); }

bool opposite(Term x, Term y) {
  return (is_not(x) && x.operand(0) == y) || (is_not(y) && y.operand(0) == x);
}

/// (p & c) | (p & ~c) is p: the two arms of a branch meet again.
Simpler rejoin(Term x, Term y) {
  if (!is_op(x, Op::And) || !is_op(y, Op::And)) return std::nullopt;
  for (const int i : {0, 1}) {
    for (const int j : {0, 1}) {
      if (x.operand(i) == y.operand(j) && opposite(x.operand(1 - i), y.operand(1 - j))) {
        return x.operand(i);
      }
    }
  }
  return std::nullopt;
}

/// The bits that may be set in a term of a fixed width.
BigInt possible_ones(Term x, int depth = 6) {
  BigInt all = two_to(x.width()) - 1;
  if (x.constant() || depth == 0) return x.constant().value_or(all);
  const auto of = [&](int i) { return possible_ones(x.operand(i), depth - 1); };
  const BigInt right = arity(x.node().op) == 2 ? x.operand(1).constant().value_or(-1) : -1;
  const bool shifts = right >= 0 && right < x.width();
  switch (x.node().op) {
    case Op::And: return of(0) & of(1);
    case Op::Or:
    case Op::Xor: return of(0) | of(1);
    case Op::Add: {
      const BigInt left = of(0);
      const BigInt other = of(1);
      return (left & other) == 0 ? left | other : all;
    }
    case Op::ZeroExtend: return of(0);
    case Op::Shl: return shifts ? of(0) << right.get_ui() & all : all;
    case Op::LShr: return shifts ? of(0) >> right.get_ui() : all;
    default: return all;
  }
}

/// An optimiser writes `(block << 7) + thread` with an `or`, which hides the sum from a solver.
bool are_parts_of_a_sum(Term x, Term y) {
  const auto is_scaled = [](Term part) { return is_op(part, Op::Shl) || is_op(part, Op::Add); };
  return x.width() > 1 && (is_scaled(x) || is_scaled(y)) &&
         (possible_ones(x) & possible_ones(y)) == 0;
}

Simpler simplify_bitwise(Op op, Term x, Term y) {
  if (y.is(0)) return op == Op::And ? y : x;
  if (x == y) return op == Op::Xor ? x.like(0) : x;
  if (opposite(x, y)) return x.like(op == Op::And ? 0 : -1);
  if (y.is(-1) && op != Op::Xor) return op == Op::And ? x : y;
  if (y.is(-1) && is_not(x)) return x.operand(0);
  if (is_op(x, Op::ZeroExtend) && is_op(y, Op::ZeroExtend) &&
      x.operand(0).width() == y.operand(0).width()) {
    return zext(apply(op, x.operand(0), y.operand(0)), x.width());
  }
  if (are_parts_of_a_sum(x, y)) return op == Op::And ? x.like(0) : x + y;
  return op == Op::Or ? rejoin(x, y) : std::nullopt;
}

Simpler simplify_equality(Term x, Term y) {
  if (x == y) return x.builder().boolean(true);
  const std::optional<BigInt> value = y.constant();
  if (!value) return std::nullopt;
  if (x.width() == 1) return y.is(0) ? ~x : x;
  if (is_op(x, Op::ZeroExtend)) {
    const Term narrow = x.operand(0);
    return wrap(*value, narrow.width()) == *value ? eq(narrow, narrow.like(*value))
                                                  : x.builder().boolean(false);
  }
  if (is_op(x, Op::Select) && x.operand(1).constant() && x.operand(2).constant()) {
    return select(x.operand(0), eq(x.operand(1), y), eq(x.operand(2), y));
  }
  return std::nullopt;
}

Simpler simplify_select(Term condition, Term x, Term y) {
  if (condition.constant()) return condition.is(0) ? y : x;
  if (x == y) return x;
  if (is_not(condition)) return select(condition.operand(0), y, x);
  if (x.width() != 1) return std::nullopt;
  if (x == condition) return condition | y;
  if (y == condition) return condition & x;
  if (x.constant()) return x.is(0) ? ~condition & y : condition | y;
  if (y.constant()) return y.is(0) ? condition & x : ~condition | x;
  return std::nullopt;
}

/// Two values side by side in one word, as when a struct is returned in a register.
struct Packed {
  Term high, low;
  int shift = 0;
};

std::optional<Packed> unpack(Term word) {
  if (!is_op(word, Op::Add) && !is_op(word, Op::Or)) return std::nullopt;
  for (const int side : {0, 1}) {
    const Term moved = word.operand(side);
    const Term low = word.operand(1 - side);
    if (!is_op(moved, Op::Shl) || !is_op(moved.operand(0), Op::ZeroExtend) ||
        !is_op(low, Op::ZeroExtend))
      continue;
    const Term high = moved.operand(0).operand(0);
    const std::optional<BigInt> shift = moved.operand(1).constant();
    if (shift && *shift >= low.operand(0).width() && *shift + high.width() <= word.width())
      return Packed{high, low, static_cast<int>(shift->get_si())};
  }
  return std::nullopt;
}

Simpler simplify_right_shift(Term x, Term y) {
  if (y.is(0)) return x;
  const std::optional<Packed> parts = unpack(x);
  const std::optional<BigInt> count = y.constant();
  if (!parts || !count || *count < parts->shift || *count >= parts->shift + parts->high.width())
    return std::nullopt;
  return zext(apply(Op::LShr, parts->high, parts->high.like(*count - parts->shift)), x.width());
}

Simpler simplify_resize(Op op, int width, Term x) {
  if (x.width() == width) return x;
  if (op == Op::Truncate && is_op(x, Op::Truncate)) return trunc(x.operand(0), width);
  const std::optional<Packed> parts = op == Op::Truncate ? unpack(x) : std::nullopt;
  if (parts && width <= parts->shift) return trunc(parts->low, width);
  if (!is_extension(x)) return std::nullopt;
  const Term narrow = x.operand(0);
  if (op == Op::Truncate && width <= narrow.width()) return trunc(narrow, width);
  if (op == Op::ZeroExtend && is_op(x, Op::SignExtend)) return std::nullopt;
  return x.builder().make(x.node().op, width, {narrow});
}

/// Converting to f64 is exact, and so is a round trip through a wider float, NaN payloads apart.
Simpler simplify_conversion(const Node& node, Term x) {
  if (node.from == node.to) return x;
  const Node inner = x.node();
  if (inner.op != Op::FConvert || inner.to != node.from || inner.from == node.to) {
    return std::nullopt;
  }
  if (width(inner.to) <= width(inner.from)) return std::nullopt;
  return x.builder().make(Op::FConvert, node.width, {x.operand(0)}, inner.from, node.to);
}

}  // namespace

std::optional<Term> Builder::simplify(const Node& node) {
  const Term x(this, node.args[0]);
  const Term y(this, node.args[1]);
  switch (node.op) {
    case Op::Add:
    case Op::Shl:
    case Op::AShr: return y.is(0) ? Simpler(x) : std::nullopt;
    case Op::LShr: return simplify_right_shift(x, y);
    case Op::Sub:
      if (x == y) return x.like(0);
      return y.is(0) ? Simpler(x) : std::nullopt;
    case Op::Mul:
      if (y.is(0)) return y;
      return y.is(1) ? Simpler(x) : std::nullopt;
    case Op::And:
    case Op::Or:
    case Op::Xor: return simplify_bitwise(node.op, x, y);
    case Op::Eq: return simplify_equality(x, y);
    case Op::ULess:
    case Op::SLess: return x == y ? Simpler(boolean(false)) : std::nullopt;
    case Op::Select: return simplify_select(x, y, Term(this, node.args[2]));
    case Op::ZeroExtend:
    case Op::SignExtend:
    case Op::Truncate: return simplify_resize(node.op, node.width, x);
    case Op::FConvert: return simplify_conversion(node, x);
    default: return std::nullopt;
  }
}

}  // namespace modcheck
