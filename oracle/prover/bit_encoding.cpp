#include "oracle/prover/bit_encoding.h"

#include <cmath>
#include <string>

#include "oracle/formula/lane.h"
#include "oracle/prover/z3_numbers.h"

namespace modcheck {
namespace {

using z3::expr;

unsigned size_of(const expr& x) { return x.get_sort().bv_size(); }

}  // namespace

BitEncoding::BitEncoding(z3::context& context, const Formula& formula, Dividers dividers)
    : context_(context),
      unbounded_width_(formula.sufficient_width()),
      input_count_(formula.input_count()),
      facts_(context) {
  for (const Node& node : formula.nodes) {
    if (node.op == Op::Constant) {
      const BigInt bits =
          modcheck::wrap(formula.constants[node.index], static_cast<int>(width_of(node)));
      values_.push_back(context.bv_val(bits.get_str().c_str(), width_of(node)));
    } else if (dividers == Dividers::Open && is_division(node.op)) {
      values_.push_back(fresh(width_of(node)));
    } else {
      values_.push_back(is_float_op(node.op) ? encode_float(node) : encode(node));
    }
    if (node.op == Op::Input) inputs_.try_emplace(node.index, values_.back());
  }
  facts_.push_back(values_[formula.outputs[0]] == 1);
}

std::vector<BigInt> BitEncoding::inputs(const z3::model& model) const {
  std::vector<BigInt> result(input_count_);
  for (const auto& [index, term] : inputs_) result[index] = value_in(model, term);
  return result;
}

unsigned BitEncoding::width_of(const Node& node) const {
  return node.width == kUnbounded ? unbounded_width_ : node.width;
}

expr BitEncoding::fresh(unsigned width) {
  return context_.bv_const(("v" + std::to_string(values_.size())).c_str(), width);
}

expr BitEncoding::as_bit(const expr& condition) const {
  return z3::ite(condition, context_.bv_val(1, 1), context_.bv_val(0, 1));
}

z3::sort BitEncoding::float_sort(Type type) const {
  return context_.fpa_sort(exponent_width(type), precision(type));
}

expr BitEncoding::wrap(Z3_ast ast) const {
  context_.check_error();
  return {context_, ast};
}

expr BitEncoding::encode(const Node& node) {
  const unsigned width = width_of(node);
  if (node.op == Op::Input || node.op == Op::Loose) return fresh(width);
  const expr& x = values_[node.args[0]];
  const expr& y = values_[node.args[1]];
  switch (node.op) {
    case Op::Add: return x + y;
    case Op::Sub: return x - y;
    case Op::Mul: return x * y;
    case Op::And: return x & y;
    case Op::Or: return x | y;
    case Op::Xor: return x ^ y;
    case Op::Shl: return z3::shl(x, y);
    case Op::LShr: return z3::lshr(x, y);
    case Op::AShr: return z3::ashr(x, y);
    case Op::PopCount:
    case Op::LeadingZeros:
    case Op::TrailingZeros: return encode_count(node.op, x);
    case Op::Eq: return as_bit(x == y);
    case Op::ULess: return as_bit(z3::ult(x, y));
    case Op::SLess: return as_bit(x < y);
    case Op::Select: return z3::ite(x == 1, y, values_[node.args[2]]);
    case Op::ZeroExtend: return z3::zext(x, width - size_of(x));
    case Op::SignExtend:
    case Op::Truncate:
      // An unbounded value may be held in fewer bits than it is truncated to.
      return width < size_of(x) ? x.extract(width - 1, 0) : z3::sext(x, width - size_of(x));
    default: return z3::ite(y == 0, y, encode_division(node.op, x, y));
  }
}

expr BitEncoding::encode_division(Op op, const expr& a, const expr& b) const {
  if (op == Op::UDiv) return z3::udiv(a, b);
  if (op == Op::URem) return z3::urem(a, b);
  if (op == Op::SDiv) return a / b;
  expr r = z3::srem(a, b);
  if (op == Op::SRem) return r;
  const expr other_side = r != 0 && (r < 0) != (b < 0);
  return op == Op::FloorMod ? z3::ite(other_side, r + b, r) : z3::ite(other_side, a / b - 1, a / b);
}

expr BitEncoding::encode_count(Op op, const expr& x) const {
  const unsigned width = size_of(x);
  expr count = context_.bv_val(op == Op::PopCount ? 0 : width, width);
  for (unsigned k = 0; k < width; ++k) {
    const unsigned bit = op == Op::TrailingZeros ? width - 1 - k : k;
    count = z3::ite(x.extract(bit, bit) == 1,
                    op == Op::PopCount ? count + 1 : context_.bv_val(width - 1 - k, width), count);
  }
  return count;
}

expr BitEncoding::to_integer(const Node& node, const expr& x) const {
  const bool has_sign = node.op == Op::ToSigned;
  const expr toward_zero = wrap(Z3_mk_fpa_rtz(context_));
  const expr whole = wrap(Z3_mk_fpa_round_to_integral(context_, toward_zero, x));
  const expr wide =
      wrap(Z3_mk_fpa_to_fp_float(context_, toward_zero, whole, float_sort(Type::F64)));
  const double limit = std::ldexp(1.0, has_sign ? node.width - 1 : node.width);
  const expr fits =
      wide >= context_.fpa_val(has_sign ? -limit : 0.0) && wide < context_.fpa_val(limit);
  const auto convert = has_sign ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv;
  return z3::ite(fits, wrap(convert(context_, toward_zero, x, node.width)),
                 context_.bv_val(0, node.width));
}

expr BitEncoding::encode_float(const Node& node) {
  const auto as_float = [&](const expr& bits, Type type) {
    return wrap(Z3_mk_fpa_to_fp_bv(context_, bits, float_sort(type)));
  };
  const auto operand = [&](int i) { return as_float(values_[node.args[i]], node.from); };
  // Z3 has one NaN, so this equation leaves a NaN's sign and payload open, as IEEE 754 does.
  const auto bits_of = [&](Z3_ast ast) {
    const expr value = wrap(ast);
    expr bits = fresh(node.width);
    facts_.push_back(wrap(Z3_mk_eq(context_, as_float(bits, node.to), value)));
    return bits;
  };
  const auto rounded = [&](Z3_ast (*make_mode)(Z3_context)) {
    const expr mode = wrap(make_mode(context_));
    return bits_of(Z3_mk_fpa_round_to_integral(context_, mode, operand(0)));
  };
  const expr even = wrap(Z3_mk_fpa_rne(context_));
  const expr& x = values_[node.args[0]];
  switch (node.op) {
    case Op::FAdd: return bits_of(Z3_mk_fpa_add(context_, even, operand(0), operand(1)));
    case Op::FMul: return bits_of(Z3_mk_fpa_mul(context_, even, operand(0), operand(1)));
    case Op::FDiv: return bits_of(Z3_mk_fpa_div(context_, even, operand(0), operand(1)));
    case Op::FFloor: return rounded(Z3_mk_fpa_rtn);
    case Op::FCeil: return rounded(Z3_mk_fpa_rtp);
    case Op::FTrunc: return rounded(Z3_mk_fpa_rtz);
    case Op::FRoundEven: return rounded(Z3_mk_fpa_rne);
    case Op::FRoundAway: return rounded(Z3_mk_fpa_rna);
    case Op::FEq: return as_bit(wrap(Z3_mk_fpa_eq(context_, operand(0), operand(1))));
    case Op::FLess: return as_bit(wrap(Z3_mk_fpa_lt(context_, operand(0), operand(1))));
    case Op::FConvert:
      return bits_of(Z3_mk_fpa_to_fp_float(context_, even, operand(0), float_sort(node.to)));
    case Op::FromSigned:
      return bits_of(Z3_mk_fpa_to_fp_signed(context_, even, x, float_sort(node.to)));
    case Op::FromUnsigned:
      return bits_of(Z3_mk_fpa_to_fp_unsigned(context_, even, x, float_sort(node.to)));
    case Op::ToSigned:
    case Op::ToUnsigned: return to_integer(node, operand(0));
    // Z3's fp.rem is not fmod, and is far too slow.
    default: return fresh(node.width);
  }
}

}  // namespace modcheck
