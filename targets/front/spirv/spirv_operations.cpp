#include "targets/front/spirv/spirv_operations.h"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <cmath>

#include "oracle/formula/float_terms.h"
#include "targets/front/spirv/hazard_log.h"

namespace modcheck {
namespace {

using S = spv::Op;

/// Vulkan lets a device flush subnormals, ignore NaNs and the sign of zero, and pick its rounding,
/// so no float result is promised.
Term loose(Term x) { return apply(Op::Loose, x); }

class LaneLifter {
 public:
  LaneLifter(const SpirvModule& module, const SpirvInstruction& instruction,
             const std::vector<Term>& operands, Env env)
      : module_(module),
        instruction_(instruction),
        operands_(operands),
        env_(env),
        x_(operands.front()),
        y_(operands[std::min<size_t>(1, operands.size() - 1)]) {}

  SpirvResult lift() {
    std::optional<Term> bits = instruction_.opcode == S::OpExtInst ? extended() : on_integers();
    if (!bits) bits = comparison();
    if (!bits) bits = on_floats();
    if (!bits) throw Unmodelled("uses " + opcode_name(instruction_.opcode));
    return {*bits, faults_};
  }

 private:
  int result_width() const { return lane_width(module_, lane_type(module_, instruction_.type)); }

  Type float_type(SpirvId type) const {
    const std::optional<Type> number = module_.number_type(lane_type(module_, type));
    if (!number || !is_float(*number)) throw Unmodelled("uses " + opcode_name(instruction_.opcode));
    return *number;
  }

  Floats operand_floats() const {
    const size_t first = instruction_.opcode == S::OpExtInst ? 2 : 0;
    return Floats(float_type(module_[instruction_.operands[first]].type));
  }

  void fault(Term condition, Hazard hazard, std::string cause) {
    faults_.push_back({condition, hazard, std::move(cause)});
  }

  Term wrapping(Op op, Term x, Term y) {
    if (module_.decoration(instruction_.result, spv::Decoration::NoSignedWrap)) {
      fault(with_overflow(op, x, y, true).overflows, Hazard::Undefined,
            "signed overflow under NoSignedWrap");
    }
    if (module_.decoration(instruction_.result, spv::Decoration::NoUnsignedWrap)) {
      fault(with_overflow(op, x, y, false).overflows, Hazard::Undefined,
            "overflow under NoUnsignedWrap");
    }
    return apply(op, x, y);
  }

  Term division(Op op) {
    const bool is_signed_remainder = op == Op::SRem || op == Op::FloorMod;
    fault(eq(y_, 0), Hazard::Undefined, "division by zero");
    if (op == Op::SDiv || is_signed_remainder) {
      fault(is_min_by_minus_one(x_, y_), Hazard::Undefined,
            op == Op::SDiv ? "INT_MIN / -1" : "INT_MIN % -1");
    }
    if (is_signed_remainder && env_ != Env::VulkanMaintenance8) {
      for (const Term operand : {x_, y_})
        fault(negative(operand), Hazard::Unspecified,
              "a negative operand of " + opcode_name(instruction_.opcode));
    }
    return apply(op, x_, y_);
  }

  Term shift(Op op) {
    const int width = std::max(x_.width(), y_.width());
    const Term amount = zext(y_, width);
    fault(~ult(amount, amount.like(x_.width())), Hazard::Unspecified, "shift out of range");
    const Term count = trunc(amount, x_.width());
    const Term shifted = apply(op, x_, count);
    for (const auto& [promise, back] : {std::pair{spv::Decoration::NoSignedWrap, Op::AShr},
                                        {spv::Decoration::NoUnsignedWrap, Op::LShr}}) {
      if (!module_.decoration(instruction_.result, promise)) continue;
      fault(~eq(apply(back, shifted, count), x_), Hazard::Undefined, "a shift that wraps");
    }
    return shifted;
  }

  Term field(bool has_sign) {
    const Term end = zext(y_, kUnbounded) + zext(operands_.at(2), kUnbounded);
    fault(slt(end.like(x_.width()), end), Hazard::Unspecified, "a bit field out of range");
    const Term count = resize(operands_[2], x_.width());
    const Term unused = x_.like(x_.width()) - count;
    const Term top = apply(Op::Shl, x_, unused - resize(y_, x_.width()));
    return select(eq(count, 0), x_.like(0), apply(has_sign ? Op::AShr : Op::LShr, top, unused));
  }

  std::optional<Term> on_integers() {
    switch (instruction_.opcode) {
      case S::OpIAdd: return wrapping(Op::Add, x_, y_);
      case S::OpISub: return wrapping(Op::Sub, x_, y_);
      case S::OpIMul: return wrapping(Op::Mul, x_, y_);
      case S::OpSNegate: return wrapping(Op::Sub, x_.like(0), x_);
      case S::OpUDiv: return division(Op::UDiv);
      case S::OpSDiv: return division(Op::SDiv);
      case S::OpUMod: return division(Op::URem);
      case S::OpSRem: return division(Op::SRem);
      case S::OpSMod: return division(Op::FloorMod);
      case S::OpShiftLeftLogical: return shift(Op::Shl);
      case S::OpShiftRightLogical: return shift(Op::LShr);
      case S::OpShiftRightArithmetic: return shift(Op::AShr);
      case S::OpBitwiseAnd:
      case S::OpLogicalAnd: return x_ & y_;
      case S::OpBitwiseOr:
      case S::OpLogicalOr: return x_ | y_;
      case S::OpBitwiseXor:
      case S::OpLogicalNotEqual: return x_ ^ y_;
      case S::OpNot:
      case S::OpLogicalNot: return ~x_;
      case S::OpBitFieldUExtract:
      case S::OpBitFieldSExtract: return field(instruction_.opcode == S::OpBitFieldSExtract);
      case S::OpBitCount: return resize(apply(Op::PopCount, x_), result_width());
      case S::OpUConvert: return resize(x_, result_width(), false);
      case S::OpSConvert: return resize(x_, result_width(), true);
      default: return std::nullopt;
    }
  }

  std::optional<Term> comparison() const {
    switch (instruction_.opcode) {
      case S::OpIEqual:
      case S::OpLogicalEqual: return eq(x_, y_);
      case S::OpINotEqual: return ~eq(x_, y_);
      case S::OpULessThan: return ult(x_, y_);
      case S::OpSLessThan: return slt(x_, y_);
      case S::OpUGreaterThan: return ult(y_, x_);
      case S::OpSGreaterThan: return slt(y_, x_);
      case S::OpULessThanEqual: return ~ult(y_, x_);
      case S::OpSLessThanEqual: return ~slt(y_, x_);
      case S::OpUGreaterThanEqual: return ~ult(x_, y_);
      case S::OpSGreaterThanEqual: return ~slt(x_, y_);
      default: return std::nullopt;
    }
  }

  /// The twelve comparisons come in pairs, ordered and then unordered.
  Term float_comparison() const {
    const Floats f = operand_floats();
    const auto number =
        static_cast<size_t>(instruction_.opcode) - static_cast<size_t>(S::OpFOrdEqual);
    const Term same = f.equal(x_, y_);
    const Term below = f.less(x_, y_);
    const Term above = f.less(y_, x_);
    const Term ordered =
        std::array{same, below | above, below, above, below | same, above | same}[number / 2];
    return number % 2 == 0 ? ordered : ordered | f.is_nan(x_) | f.is_nan(y_);
  }

  Term float_remainder(Op rounding) {
    const Floats f = operand_floats();
    fault(f.is_zero(y_), Hazard::Unspecified, "a float remainder by zero");
    return f.sub(x_, loose(f.mul(y_, f.apply(rounding, {loose(f.div(x_, y_))}))));
  }

  Term to_integer(bool has_sign) {
    const Floats f64(Type::F64);
    const Term whole = f64.apply(Op::FTrunc, {operand_floats().convert(x_, Type::F64)});
    const double limit = std::ldexp(1.0, result_width() - int{has_sign});
    const Term fits = f64.less(whole, f64.constant(x_.builder(), limit)) &
                      ~f64.less(whole, f64.constant(x_.builder(), has_sign ? -limit : 0));
    fault(~fits, Hazard::Undefined, "float out of the integer type's range");
    return operand_floats().to_integer(x_, result_width(), has_sign);
  }

  std::optional<Term> on_floats() {
    const S opcode = instruction_.opcode;
    if (opcode >= S::OpFOrdEqual && opcode <= S::OpFUnordGreaterThanEqual)
      return loose(float_comparison());
    switch (opcode) {
      case S::OpFNegate: return loose(operand_floats().negate(x_));
      case S::OpFAdd: return loose(operand_floats().add(x_, y_));
      case S::OpFSub: return loose(operand_floats().sub(x_, y_));
      case S::OpFMul:
      case S::OpVectorTimesScalar: return loose(operand_floats().mul(x_, y_));
      case S::OpFDiv: return loose(operand_floats().div(x_, y_));
      case S::OpFRem: return loose(float_remainder(Op::FTrunc));
      case S::OpFMod: return loose(float_remainder(Op::FFloor));
      case S::OpIsNan: return loose(operand_floats().is_nan(x_));
      case S::OpIsInf: return loose(operand_floats().is_infinite(x_));
      case S::OpFConvert: return loose(operand_floats().convert(x_, float_type(instruction_.type)));
      case S::OpConvertFToS:
      case S::OpConvertFToU: return loose(to_integer(opcode == S::OpConvertFToS));
      case S::OpConvertSToF:
      case S::OpConvertUToF:
        return loose(
            Floats(float_type(instruction_.type)).from_integer(x_, opcode == S::OpConvertSToF));
      default: return std::nullopt;
    }
  }

  Term clamp(bool has_sign) {
    fault(less(operands_[2], y_, has_sign), Hazard::Unspecified,
          "a clamp whose bounds are reversed");
    return minimum(maximum(x_, y_, has_sign), operands_[2], has_sign);
  }

  Term highest_bit(Term x) const {
    return resize(x.like(x.width() - 1) - apply(Op::LeadingZeros, x), result_width(), true);
  }

  Term extended() {
    const std::string set = module_[instruction_.operands[0]].text_at(0);
    if (set != "GLSL.std.450") throw Unmodelled("uses the instruction set " + set);
    switch (instruction_.operands[1]) {
      case GLSLstd450SAbs: return select(negative(x_), wrapping(Op::Sub, x_.like(0), x_), x_);
      case GLSLstd450SSign: return select(negative(x_), x_.like(-1), zext(~eq(x_, 0), x_.width()));
      case GLSLstd450UMin: return minimum(x_, y_, false);
      case GLSLstd450SMin: return minimum(x_, y_, true);
      case GLSLstd450UMax: return maximum(x_, y_, false);
      case GLSLstd450SMax: return maximum(x_, y_, true);
      case GLSLstd450UClamp: return clamp(false);
      case GLSLstd450SClamp: return clamp(true);
      case GLSLstd450FindUMsb: return highest_bit(x_);
      case GLSLstd450FindSMsb: return highest_bit(select(negative(x_), ~x_, x_));
      case GLSLstd450FindILsb:
        return resize(select(eq(x_, 0), x_.like(-1), apply(Op::TrailingZeros, x_)), result_width(),
                      true);
      default: return loose(extended_on_floats());
    }
  }

  Term extended_on_floats() const {
    const Floats f = operand_floats();
    switch (instruction_.operands[1]) {
      case GLSLstd450FAbs: return f.abs(x_);
      case GLSLstd450FSign:
        return select(f.is_zero(x_), x_.like(0), f.copy_sign(f.constant(x_.builder(), 1), x_));
      case GLSLstd450Floor: return f.apply(Op::FFloor, {x_});
      case GLSLstd450Ceil: return f.apply(Op::FCeil, {x_});
      case GLSLstd450Trunc: return f.apply(Op::FTrunc, {x_});
      // Which way a half goes is the device's choice.
      case GLSLstd450Round:
        return select(loose(x_.builder().boolean(true)), f.apply(Op::FRoundEven, {x_}),
                      f.apply(Op::FRoundAway, {x_}));
      case GLSLstd450RoundEven: return f.apply(Op::FRoundEven, {x_});
      case GLSLstd450Fract: return f.sub(x_, f.apply(Op::FFloor, {x_}));
      case GLSLstd450FMin: return select(f.less(y_, x_), y_, x_);
      case GLSLstd450FMax: return select(f.less(x_, y_), y_, x_);
      case GLSLstd450Fma: return f.apply(Op::FMulAdd, operands_);
      default:
        throw Unmodelled(fmt::format("uses GLSL.std.450 instruction {}", instruction_.operands[1]));
    }
  }

  const SpirvModule& module_;
  const SpirvInstruction& instruction_;
  const std::vector<Term>& operands_;
  Env env_;
  Term x_;
  Term y_;
  std::vector<SpirvFault> faults_;
};

}  // namespace

SpirvResult lift_spirv_operation(const SpirvModule& module, const SpirvInstruction& instruction,
                                 const std::vector<Term>& operands, Env env) {
  return LaneLifter(module, instruction, operands, env).lift();
}

SpirvId lane_type(const SpirvModule& module, SpirvId type) {
  return module[type].opcode == S::OpTypeVector ? module[type].operands[0] : type;
}

int lane_width(const SpirvModule& module, SpirvId type) {
  if (module[type].opcode == S::OpTypeBool) return 1;
  const std::optional<Type> number = module.number_type(type);
  if (!number) throw Unmodelled("uses " + opcode_name(module[type].opcode));
  return width(*number);
}

}  // namespace modcheck
