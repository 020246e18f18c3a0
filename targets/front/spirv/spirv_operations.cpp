#include "targets/front/spirv/spirv_operations.h"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <cmath>
#include <map>

#include "targets/platform.h"
#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/checks/poison_rules.h"
#include "targets/routine/executor/limits.h"

namespace modcheck {
namespace {

using S = spv::Op;
using llvm::Instruction;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

/// Vulkan lets a device flush subnormals, ignore NaNs and the sign of zero, and pick its rounding,
/// so every float result is loose.
class LaneTranslator {
 public:
  LaneTranslator(SpirvCode& code, const SpirvInstruction& instruction,
                 const std::vector<SpirvScalar>& operands)
      : code_(code),
        ir_(code.ir),
        instruction_(instruction),
        type_(code.type_of(code.module.lane_type(instruction.type))),
        x_(operands.front().bits),
        y_(operands[std::min<size_t>(1, operands.size() - 1)].bits),
        z_(operands.back().bits),
        poison_of_x_(operands.front().poison),
        poison_(code.clean()) {
    for (const SpirvScalar& operand : operands) poison_ = code.first(poison_, operand.poison);
  }

  SpirvScalar translate() {
    Value* bits = instruction_.opcode == S::OpExtInst ? extended() : on_integers();
    if (bits == nullptr) bits = code_.loose(on_floats());
    return {bits, poison_};
  }

 private:
  /// An operand that is already poison is the cause of whatever its bits lead to.
  void fault(Value* condition, Hazard hazard, std::string_view cause) {
    if (condition == ir_.getFalse()) return;
    Value* site = code_.site(hazard, cause, instruction_);
    if (hazard == Hazard::Undefined)
      return code_.stop_at(code_.select(condition, code_.first(poison_, site), code_.clean()));
    poison_ = code_.first(poison_, code_.select(condition, site, code_.clean()));
  }
  bool promises(spv::Decoration which) const {
    return code_.module.decoration(instruction_.result, which).has_value();
  }
  int width() const { return static_cast<int>(x_->getType()->getScalarSizeInBits()); }
  Value* call(intrinsic::ID id, llvm::ArrayRef<Value*> operands) {
    return ir_.CreateIntrinsic(id, x_->getType(), operands);
  }

  Value* wrapping(Instruction::BinaryOps op, Value* x, Value* y) {
    static const std::map<Instruction::BinaryOps, std::array<intrinsic::ID, 2>> kChecked{
        {Instruction::Add, {intrinsic::sadd_with_overflow, intrinsic::uadd_with_overflow}},
        {Instruction::Sub, {intrinsic::ssub_with_overflow, intrinsic::usub_with_overflow}},
        {Instruction::Mul, {intrinsic::smul_with_overflow, intrinsic::umul_with_overflow}}};
    const auto overflows = [&](size_t sign) {
      return ir_.CreateExtractValue(call(kChecked.at(op)[sign], {x, y}), 1);
    };
    if (promises(spv::Decoration::NoSignedWrap))
      fault(overflows(0), Hazard::Undefined, "signed overflow under NoSignedWrap");
    if (promises(spv::Decoration::NoUnsignedWrap))
      fault(overflows(1), Hazard::Undefined, "overflow under NoUnsignedWrap");
    return ir_.CreateBinOp(op, x, y);
  }

  Value* division(Instruction::BinaryOps op) {
    for (const auto& [condition, hazard, cause] :
         division_faults(code_, instruction_.opcode, x_, y_))
      fault(condition, hazard, cause);
    Value* result = ir_.CreateBinOp(op, x_, y_);
    if (instruction_.opcode != S::OpSMod) return result;
    Value* is_nonzero = ir_.CreateIsNotNull(result);
    Value* is_below = ir_.CreateIsNeg(result);
    Value* is_off = ir_.CreateAnd(is_nonzero, ir_.CreateXor(is_below, ir_.CreateIsNeg(y_)));
    return code_.select(is_off, ir_.CreateAdd(result, y_), result);
  }

  /// LLVM's own poison must not spread into the checks.
  Value* shifted(Instruction::BinaryOps op, Value* x, Value* count) {
    Value* result = ir_.CreateBinOp(op, x, count);
    if (llvm::isa<llvm::PoisonValue>(result)) return like(x, 0);
    return llvm::isa<llvm::Constant>(result) ? result : ir_.CreateFreeze(result);
  }

  Value* shift(Instruction::BinaryOps op) {
    fault(ir_.CreateICmpUGE(y_, like(y_, width())), Hazard::Unspecified, kBadShift);
    Value* count = ir_.CreateZExtOrTrunc(y_, x_->getType());
    Value* result = shifted(op, x_, count);
    for (const auto& [promise, back] : {std::pair{spv::Decoration::NoSignedWrap, Instruction::AShr},
                                        {spv::Decoration::NoUnsignedWrap, Instruction::LShr}}) {
      if (promises(promise))
        fault(ir_.CreateICmpNE(shifted(back, result, count), x_), Hazard::Undefined,
              "a shift that wraps");
    }
    return result;
  }

  Value* field(Instruction::BinaryOps down) {
    llvm::Type* wide = ir_.getIntNTy(65);
    Value* start = ir_.CreateZExt(y_, wide);
    Value* end = ir_.CreateAdd(start, ir_.CreateZExt(z_, wide));
    fault(ir_.CreateICmpUGT(end, like(end, width())), Hazard::Unspecified,
          "a bit field out of range");
    Value* count = ir_.CreateZExtOrTrunc(z_, x_->getType());
    Value* unused = ir_.CreateSub(like(x_, width()), count);
    Value* top = shifted(Instruction::Shl, x_,
                         ir_.CreateSub(unused, ir_.CreateZExtOrTrunc(y_, x_->getType())));
    Value* bits = shifted(down, top, unused);
    return code_.select(ir_.CreateIsNull(count), like(x_, 0), bits);
  }

  /// Null for an instruction on floats.
  Value* on_integers() {
    using enum llvm::CmpInst::Predicate;
    static const std::map<S, llvm::CmpInst::Predicate> kComparisons{
        {S::OpIEqual, ICMP_EQ},
        {S::OpLogicalEqual, ICMP_EQ},
        {S::OpINotEqual, ICMP_NE},
        {S::OpLogicalNotEqual, ICMP_NE},
        {S::OpULessThan, ICMP_ULT},
        {S::OpSLessThan, ICMP_SLT},
        {S::OpUGreaterThan, ICMP_UGT},
        {S::OpSGreaterThan, ICMP_SGT},
        {S::OpULessThanEqual, ICMP_ULE},
        {S::OpSLessThanEqual, ICMP_SLE},
        {S::OpUGreaterThanEqual, ICMP_UGE},
        {S::OpSGreaterThanEqual, ICMP_SGE}};
    if (kComparisons.contains(instruction_.opcode))
      return ir_.CreateICmp(kComparisons.at(instruction_.opcode), x_, y_);
    switch (instruction_.opcode) {
      case S::OpIAdd: return wrapping(Instruction::Add, x_, y_);
      case S::OpISub: return wrapping(Instruction::Sub, x_, y_);
      case S::OpIMul: return wrapping(Instruction::Mul, x_, y_);
      case S::OpSNegate: return wrapping(Instruction::Sub, like(x_, 0), x_);
      case S::OpUDiv: return division(Instruction::UDiv);
      case S::OpSDiv: return division(Instruction::SDiv);
      case S::OpUMod: return division(Instruction::URem);
      case S::OpSRem:
      case S::OpSMod: return division(Instruction::SRem);
      case S::OpShiftLeftLogical: return shift(Instruction::Shl);
      case S::OpShiftRightLogical: return shift(Instruction::LShr);
      case S::OpShiftRightArithmetic: return shift(Instruction::AShr);
      case S::OpBitwiseAnd: return ir_.CreateAnd(x_, y_);
      case S::OpBitwiseOr: return ir_.CreateOr(x_, y_);
      // glslang evaluates a simple right side of `&&` even where GLSL does not.
      case S::OpLogicalAnd:
        poison_ = code_.select(x_, poison_, poison_of_x_);
        return ir_.CreateAnd(x_, y_);
      case S::OpLogicalOr:
        poison_ = code_.select(x_, poison_of_x_, poison_);
        return ir_.CreateOr(x_, y_);
      case S::OpBitwiseXor: return ir_.CreateXor(x_, y_);
      case S::OpNot:
      case S::OpLogicalNot: return ir_.CreateNot(x_);
      case S::OpBitFieldUExtract: return field(Instruction::LShr);
      case S::OpBitFieldSExtract: return field(Instruction::AShr);
      case S::OpBitCount: return ir_.CreateZExtOrTrunc(call(intrinsic::ctpop, x_), type_);
      case S::OpUConvert: return ir_.CreateZExtOrTrunc(x_, type_);
      case S::OpSConvert: return ir_.CreateSExtOrTrunc(x_, type_);
      default: return nullptr;
    }
  }

  Value* real(double number) const { return llvm::ConstantFP::get(x_->getType(), number); }

  Value* float_remainder(intrinsic::ID rounding) {
    fault(ir_.CreateFCmpOEQ(y_, real(0)), Hazard::Unspecified, "a float remainder by zero");
    Value* quotient = call(rounding, code_.loose(ir_.CreateFDiv(x_, y_)));
    return ir_.CreateFSub(x_, code_.loose(ir_.CreateFMul(y_, quotient)));
  }

  Value* to_integer(bool has_sign) {
    Value* whole =
        ir_.CreateUnaryIntrinsic(intrinsic::trunc, ir_.CreateFPExt(x_, ir_.getDoubleTy()));
    const double limit =
        std::ldexp(1.0, static_cast<int>(type_->getIntegerBitWidth()) - int{has_sign});
    Value* is_high = ir_.CreateFCmpUGE(whole, llvm::ConstantFP::get(whole->getType(), limit));
    Value* is_low =
        ir_.CreateFCmpOLT(whole, llvm::ConstantFP::get(whole->getType(), has_sign ? -limit : 0));
    fault(ir_.CreateOr(is_high, is_low), Hazard::Undefined, kBadConversion);
    return has_sign ? ir_.CreateFPToSI(x_, type_) : ir_.CreateFPToUI(x_, type_);
  }

  Value* on_floats() {
    using enum llvm::CmpInst::Predicate;
    const S opcode = instruction_.opcode;
    if (opcode >= S::OpFOrdEqual && opcode <= S::OpFUnordGreaterThanEqual) {
      constexpr std::array kInOrder{FCMP_OEQ, FCMP_UEQ, FCMP_ONE, FCMP_UNE, FCMP_OLT, FCMP_ULT,
                                    FCMP_OGT, FCMP_UGT, FCMP_OLE, FCMP_ULE, FCMP_OGE, FCMP_UGE};
      return ir_.CreateFCmp(
          kInOrder.at(std::to_underlying(opcode) - std::to_underlying(S::OpFOrdEqual)), x_, y_);
    }
    switch (opcode) {
      case S::OpFNegate: return ir_.CreateFNeg(x_);
      case S::OpFAdd: return ir_.CreateFAdd(x_, y_);
      case S::OpFSub: return ir_.CreateFSub(x_, y_);
      case S::OpFMul:
      case S::OpVectorTimesScalar: return ir_.CreateFMul(x_, y_);
      case S::OpFDiv: return ir_.CreateFDiv(x_, y_);
      case S::OpFRem: return float_remainder(intrinsic::trunc);
      case S::OpFMod: return float_remainder(intrinsic::floor);
      case S::OpIsNan: return ir_.createIsFPClass(x_, llvm::fcNan);
      case S::OpIsInf: return ir_.createIsFPClass(x_, llvm::fcInf);
      case S::OpFConvert: return ir_.CreateFPCast(x_, type_);
      case S::OpConvertFToS:
      case S::OpConvertFToU: return to_integer(opcode == S::OpConvertFToS);
      case S::OpConvertSToF: return ir_.CreateSIToFP(x_, type_);
      case S::OpConvertUToF: return ir_.CreateUIToFP(x_, type_);
      default: throw Unmodelled("uses " + opcode_name(opcode));
    }
  }

  Value* clamp(bool has_sign) {
    fault(has_sign ? ir_.CreateICmpSLT(z_, y_) : ir_.CreateICmpULT(z_, y_), Hazard::Unspecified,
          "a clamp whose bounds are reversed");
    return call(has_sign ? intrinsic::smin : intrinsic::umin,
                {call(has_sign ? intrinsic::smax : intrinsic::umax, {x_, y_}), z_});
  }

  Value* highest_bit(Value* x) {
    return ir_.CreateSExtOrTrunc(
        ir_.CreateSub(like(x, width() - 1), call(intrinsic::ctlz, {x, ir_.getFalse()})), type_);
  }
  Value* where_negative(Value* then, Value* otherwise) {
    return code_.select(ir_.CreateIsNeg(x_), then, otherwise);
  }

  Value* extended() {
    const std::string set = code_.module[instruction_.operands[0]].text_at(0);
    if (set != "GLSL.std.450") throw Unmodelled("uses the instruction set " + set);
    switch (instruction_.operands[1]) {
      case GLSLstd450SAbs: return where_negative(wrapping(Instruction::Sub, like(x_, 0), x_), x_);
      case GLSLstd450SSign:
        return where_negative(like(x_, -1), ir_.CreateZExt(ir_.CreateIsNotNull(x_), type_));
      case GLSLstd450UMin: return call(intrinsic::umin, {x_, y_});
      case GLSLstd450SMin: return call(intrinsic::smin, {x_, y_});
      case GLSLstd450UMax: return call(intrinsic::umax, {x_, y_});
      case GLSLstd450SMax: return call(intrinsic::smax, {x_, y_});
      case GLSLstd450UClamp: return clamp(false);
      case GLSLstd450SClamp: return clamp(true);
      case GLSLstd450FindUMsb: return highest_bit(x_);
      case GLSLstd450FindSMsb: return highest_bit(where_negative(ir_.CreateNot(x_), x_));
      case GLSLstd450FindILsb: {
        Value* lowest = call(intrinsic::cttz, {x_, ir_.getFalse()});
        return ir_.CreateSExtOrTrunc(code_.select(ir_.CreateIsNull(x_), like(x_, -1), lowest),
                                     type_);
      }
      default: return code_.loose(extended_on_floats());
    }
  }

  Value* extended_on_floats() {
    switch (instruction_.operands[1]) {
      case GLSLstd450FAbs: return call(intrinsic::fabs, x_);
      case GLSLstd450FSign: {
        Value* unit = call(intrinsic::copysign, {real(1), x_});
        return code_.select(ir_.CreateFCmpOEQ(x_, real(0)), real(0), unit);
      }
      case GLSLstd450Floor: return call(intrinsic::floor, x_);
      case GLSLstd450Ceil: return call(intrinsic::ceil, x_);
      case GLSLstd450Trunc: return call(intrinsic::trunc, x_);
      case GLSLstd450Round: {
        // Which way a half goes is the device's choice.
        Value* to_even = call(intrinsic::roundeven, x_);
        Value* away = call(intrinsic::round, x_);
        return code_.select(code_.loose(ir_.getTrue()), to_even, away);
      }
      case GLSLstd450RoundEven: return call(intrinsic::roundeven, x_);
      case GLSLstd450Fract: return ir_.CreateFSub(x_, call(intrinsic::floor, x_));
      case GLSLstd450FMin: return code_.select(ir_.CreateFCmpOLT(y_, x_), y_, x_);
      case GLSLstd450FMax: return code_.select(ir_.CreateFCmpOLT(x_, y_), y_, x_);
      case GLSLstd450Fma: return call(intrinsic::fma, {x_, y_, z_});
      default:
        throw Unmodelled(fmt::format("uses GLSL.std.450 instruction {}", instruction_.operands[1]));
    }
  }

  SpirvCode& code_;
  llvm::IRBuilderBase& ir_;
  const SpirvInstruction& instruction_;
  llvm::Type* type_;
  /// The first operand, the second and the last.
  Value* x_;
  Value* y_;
  Value* z_;
  Value* poison_of_x_;
  Value* poison_;
};

}  // namespace

SpirvScalar translate_operation(SpirvCode& code, const SpirvInstruction& instruction,
                                const std::vector<SpirvScalar>& operands) {
  return LaneTranslator(code, instruction, operands).translate();
}

std::vector<SpirvFault> division_faults(SpirvCode& code, spv::Op opcode, Value* x, Value* y) {
  llvm::IRBuilderBase& ir = code.ir;
  std::vector<SpirvFault> faults{{ir.CreateIsNull(y), Hazard::Undefined, "division by zero"}};
  if (opcode == S::OpUDiv || opcode == S::OpUMod) return faults;
  Value* is_least = is_lowest(ir, x);
  faults.push_back({ir.CreateAnd(is_least, ir.CreateICmpEQ(y, like(y, -1))), Hazard::Undefined,
                    opcode == S::OpSDiv ? "INT_MIN / -1" : "INT_MIN % -1"});
  if (opcode == S::OpSDiv || promises_of(platform_of(code.env)).defines_negative_remainders)
    return faults;
  for (Value* operand : {x, y})
    faults.push_back({ir.CreateIsNeg(operand), Hazard::Unspecified,
                      "a negative operand of " + opcode_name(opcode)});
  return faults;
}

}  // namespace modcheck
