// Intrinsics and C library functions, lifted by name.

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

#include "oracle/formula/float_terms.h"
#include "targets/routine/executor/limits.h"
#include "targets/routine/executor/operations.h"

namespace modcheck {
namespace {

using Scalars = std::vector<Term>;

/// `llvm.floor.f32`, `floorf` and `floor` are all `floor`.
std::string plain_name(const llvm::Function& callee) {
  if (callee.getIntrinsicID() != llvm::Intrinsic::not_intrinsic) {
    return llvm::Intrinsic::getBaseName(callee.getIntrinsicID()).drop_front(5).str();
  }
  llvm::StringRef name = callee.getName();
  const llvm::Type* type = callee.getReturnType();
  return type->isDoubleTy() || (type->isFloatTy() && name.consume_back("f")) ? name.str() : "";
}

std::optional<Op> arithmetic_op(std::string_view name) {
  if (name.substr(1).starts_with("add.")) return Op::Add;
  if (name.substr(1).starts_with("sub.")) return Op::Sub;
  return name.substr(1).starts_with("mul.with") ? std::optional(Op::Mul) : std::nullopt;
}

Term saturated(Op op, Term x, Term y, bool has_sign) {
  const auto [value, overflows] = with_overflow(op, x, y, has_sign);
  const Term lowest = x.like(two_to(x.width() - 1));
  const Term limit =
      has_sign ? select(negative(x), lowest, ~lowest) : x.like(op == Op::Add ? -1 : 0);
  return select(overflows, limit, value);
}

Term funnel_shift(bool left, Term high, Term low, Term count) {
  const Term width = high.like(high.width());
  const Term amount = apply(Op::URem, count, width);
  const Term up = left ? amount : width - amount;
  return apply(Op::Shl, high, up) + apply(Op::LShr, low, width - up);
}

Term reversed(Term x, int piece_width) {
  Lanes pieces;
  for (int low = x.width() - piece_width; low >= 0; low -= piece_width) {
    pieces.push_back(bit_field(x, low, piece_width));
  }
  return join_bits(pieces);
}

std::optional<Term> integer_intrinsic(std::string_view name, const Scalars& operands, int width) {
  const Term x = operands.front();
  const Term y = operands.back();
  const bool has_sign = name.starts_with('s');
  if (name == "expect" || name == "expect.with.probability") return x;
  if (name == "is.constant") return x.builder().input(1);
  if (name == "abs") return absolute(x);
  if (name == "smin" || name == "umin") return minimum(x, y, has_sign);
  if (name == "smax" || name == "umax") return maximum(x, y, has_sign);
  if (name == "ctpop") return apply(Op::PopCount, x);
  if (name == "ctlz") return apply(Op::LeadingZeros, x);
  if (name == "cttz") return apply(Op::TrailingZeros, x);
  if (name == "bswap" || name == "bitreverse") return reversed(x, name == "bswap" ? 8 : 1);
  if (name == "fshl" || name == "fshr") return funnel_shift(name == "fshl", x, operands[1], y);
  if (name == "scmp" || name == "ucmp") {
    return zext(less(y, x, has_sign), width) - zext(less(x, y, has_sign), width);
  }
  const std::optional<Op> op = arithmetic_op(name);
  return op && name.ends_with(".sat") ? std::optional(saturated(*op, x, y, has_sign))
                                      : std::nullopt;
}

Term in_float_class(const Floats& floats, Term x, uint64_t mask) {
  const Term is_normal = floats.is_finite(x) & ~floats.is_subnormal(x) & ~floats.is_zero(x);
  const Term no = x.builder().boolean(false);
  const auto with_sign = [&](llvm::FPClassTest if_negative, llvm::FPClassTest if_positive,
                             Term is) {
    return is & (((mask & if_negative) != 0 ? negative(x) : no) |
                 ((mask & if_positive) != 0 ? ~negative(x) : no));
  };
  const uint64_t nans = mask & llvm::fcNan;
  if (nans != 0 && nans != llvm::fcNan) throw Unmodelled("tells quiet NaNs from signalling ones");
  return (nans != 0 ? floats.is_nan(x) : no) |
         with_sign(llvm::fcNegInf, llvm::fcPosInf, floats.is_infinite(x)) |
         with_sign(llvm::fcNegNormal, llvm::fcPosNormal, is_normal) |
         with_sign(llvm::fcNegSubnormal, llvm::fcPosSubnormal, floats.is_subnormal(x)) |
         with_sign(llvm::fcNegZero, llvm::fcPosZero, floats.is_zero(x));
}

/// `minnum` and C's `fmin` may give either zero, and `minimum` orders -0.0 first.
Term float_extreme(const Floats& floats, std::string_view name, Term x, Term y) {
  const bool is_min = name.contains("min");
  const Term ordered = select(is_min ? floats.less(x, y) : floats.less(y, x), x, y);
  const Term either_zero = is_min ? x | y : x & y;
  const Term opposite_zeros = floats.equal(x, y) & ~eq(x, y);
  if (name.ends_with("imum")) {
    return select(floats.is_nan(x), x, select(opposite_zeros, either_zero, ordered));
  }
  return select(floats.is_nan(y), x,
                select(opposite_zeros, apply(Op::Loose, either_zero), ordered));
}

Term saturating_conversion(const Floats& floats, Term x, int width, bool has_sign) {
  const Floats f64(Type::F64);
  const Term wide = floats.convert(x, Type::F64);
  const BigInt limit = two_to(has_sign ? width - 1 : width);
  const BigInt lowest = has_sign ? BigInt(-limit) : BigInt(0);
  const Term value = floats.to_integer(x, width, has_sign);
  const auto bound = [&](const BigInt& n) { return f64.constant(x.builder(), n.get_d()); };
  return select(
      f64.less(wide, bound(lowest)), value.like(lowest),
      select(f64.less(wide, bound(limit)) | floats.is_nan(x), value, value.like(limit - 1)));
}

std::optional<Term> float_function(std::string_view name, const Floats& floats,
                                   const Scalars& operands, int width) {
  static const std::map<std::string_view, Op> kOps{
      {"fmod", Op::FMod},           {"remainder", Op::FRemainder}, {"fma", Op::FMulAdd},
      {"floor", Op::FFloor},        {"ceil", Op::FCeil},           {"trunc", Op::FTrunc},
      {"round", Op::FRoundAway},    {"roundeven", Op::FRoundEven}, {"rint", Op::FRoundEven},
      {"nearbyint", Op::FRoundEven}};
  const Term x = operands.front();
  const Term y = operands.back();
  const int count = static_cast<int>(operands.size());
  if (const auto op = kOps.find(name); op != kOps.end() && arity(op->second) == count) {
    return floats.apply(op->second, operands);
  }
  constexpr std::array kExtremes{"minnum", "maxnum", "minimum", "maximum", "fmin", "fmax"};
  if (count == 2 && llvm::is_contained(kExtremes, name)) return float_extreme(floats, name, x, y);
  if (count == 1 && name == "fabs") return floats.abs(x);
  if (count == 2 && name == "copysign") return floats.copy_sign(x, y);
  if (count == 3 && name == "fmuladd")
    return floats.add(apply(Op::Loose, floats.mul(x, operands[1])), y);
  if (name == "is.fpclass") return in_float_class(floats, x, y.constant().value().get_ui());
  if (name == "fptosi.sat" || name == "fptoui.sat") {
    return saturating_conversion(floats, x, width, name == "fptosi.sat");
  }
  return std::nullopt;
}

std::optional<Term> reduction(std::string_view name, const Lanes& lanes) {
  static const std::map<std::string_view, Op> kOps{
      {"add", Op::Add}, {"mul", Op::Mul}, {"and", Op::And}, {"or", Op::Or}, {"xor", Op::Xor}};
  std::optional<Term> result = lanes.front();
  for (size_t i = 1; i < lanes.size() && result; ++i) {
    result = kOps.contains(name) ? apply(kOps.at(name), *result, lanes[i])
                                 : integer_intrinsic(name, {*result, lanes[i]}, result->width());
  }
  return result;
}

}  // namespace

Lanes lift_known_call(const llvm::CallBase& call, const std::vector<Lanes>& operands) {
  const llvm::Function& callee = *call.getCalledFunction();
  const std::string name = plain_name(callee);
  const auto require = [&](std::optional<Term> result) {
    if (!result) throw Unmodelled("calls " + llvm::demangle(callee.getName()));
    return *result;
  };
  const auto has_result_type = [&](const llvm::Use& use) {
    return use->getType() == call.getType();
  };
  if (name.empty() || operands.empty() || call.getType()->isVoidTy() ||
      (!callee.isIntrinsic() && !llvm::all_of(call.args(), has_result_type))) {
    require(std::nullopt);
  }
  const llvm::Type* operand_type = call.getArgOperand(0)->getType();
  constexpr std::string_view kReduce = "vector.reduce.";
  if (name.starts_with(kReduce) && operand_type->isIntOrIntVectorTy()) {
    return {require(reduction(name.substr(kReduce.size()), operands[0]))};
  }
  if (const auto op = arithmetic_op(name); op && name.ends_with(".with.overflow")) {
    const auto part = [&](Term CheckedTerm::* member) {
      return for_each_lane(operands, [&](const Scalars& x) {
        return with_overflow(*op, x[0], x[1], name.starts_with('s')).*member;
      });
    };
    Lanes result = part(&CheckedTerm::value);
    llvm::append_range(result, part(&CheckedTerm::overflows));
    return result;
  }
  if (call.getType()->isAggregateType()) require(std::nullopt);
  const int width = scalar_width(call.getType());
  return for_each_lane(operands, [&](const Scalars& scalars) {
    if (!operand_type->isFPOrFPVectorTy()) {
      return require(callee.isIntrinsic() ? integer_intrinsic(name, scalars, width) : std::nullopt);
    }
    const Floats floats(required_float_type(operand_type));
    return loosen_if_allowed(call, require(float_function(name, floats, scalars, width)));
  });
}

}  // namespace modcheck
