#include "oracle/formula/formula.h"

#include <algorithm>

namespace modcheck {

int arity(Op op) {
  switch (op) {
    case Op::Input:
    case Op::Constant: return 0;
    case Op::Loose:
    case Op::PopCount:
    case Op::LeadingZeros:
    case Op::TrailingZeros:
    case Op::ZeroExtend:
    case Op::SignExtend:
    case Op::Truncate:
    case Op::FFloor:
    case Op::FCeil:
    case Op::FTrunc:
    case Op::FRoundEven:
    case Op::FRoundAway:
    case Op::FConvert:
    case Op::FromSigned:
    case Op::FromUnsigned:
    case Op::ToSigned:
    case Op::ToUnsigned: return 1;
    case Op::Select:
    case Op::FMulAdd: return 3;
    default: return 2;
  }
}

size_t Formula::input_count() const {
  size_t count = 0;
  for (const Node& node : nodes) {
    if (node.op == Op::Input) count = std::max<size_t>(count, node.index + 1);
  }
  return count;
}

bool Formula::contains(Op op) const {
  return std::ranges::any_of(nodes, [op](const Node& node) { return node.op == op; });
}

bool Formula::has_floats() const {
  return std::ranges::any_of(nodes, [](const Node& node) { return is_float_op(node.op); });
}

int Formula::sufficient_width() const {
  constexpr int kTooWide = 4096;
  std::vector<int> needs;
  int widest = 2;
  for (const Node& node : nodes) {
    const auto operand = [&](int i) { return needs[node.args[i]]; };
    const auto need = [&] {
      switch (node.op) {
        case Op::Constant:
          return static_cast<int>(mpz_sizeinbase(constants[node.index].get_mpz_t(), 2)) + 1;
        case Op::SignExtend: return operand(0);
        case Op::ZeroExtend: return operand(0) + 1;
        case Op::Add:
        case Op::Sub: return std::max(operand(0), operand(1)) + 1;
        case Op::Mul: return operand(0) + operand(1);
        case Op::SDiv:
        case Op::FloorDiv: return operand(0) + 1;
        case Op::SRem:
        case Op::FloorMod: return operand(1);
        case Op::And:
        case Op::Or:
        case Op::Xor: return std::max(operand(0), operand(1));
        case Op::Select: return std::max(operand(1), operand(2));
        default: return kTooWide;
      }
    };
    needs.push_back(node.width == kUnbounded ? need() : node.width);
    if (node.width == kUnbounded) widest = std::max(widest, needs.back());
    if (widest >= kTooWide) return kUnbounded;
  }
  return widest;
}

}  // namespace modcheck
