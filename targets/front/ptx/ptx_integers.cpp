#include "targets/front/ptx/ptx_instruction.h"
#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/checks/poison_rules.h"

namespace modcheck {

namespace {

using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

class IntegerInstruction {
 public:
  explicit IntegerInstruction(PtxInstruction& instruction)
      : in_(instruction),
        builder_(instruction.builder),
        type_(instruction.types.back().type),
        bits_(instruction.types.back().bits()),
        has_sign_(instruction.types.back().is_signed) {}

  Value* compute() {
    if (Value* result = arithmetic()) return result;
    if (Value* result = on_bits()) return result;
    if (Value* result = compute_bit_field(in_)) return result;
    PtxInstruction::fail();
  }

 private:
  Value* x(size_t i) const { return in_.source(i); }
  Value* constant(uint64_t value) const { return llvm::ConstantInt::get(type_, value); }
  Value* wide(Value* value) const {
    return builder_.CreateIntCast(value, builder_.getIntNTy(2 * bits_), has_sign_);
  }

  Value* product() {
    Value* exact = builder_.CreateMul(wide(x(0)), wide(x(1)));
    if (in_.take("wide")) return exact;
    if (in_.take("lo")) return builder_.CreateMul(x(0), x(1));
    if (!in_.take("hi")) PtxInstruction::fail();
    return builder_.CreateTrunc(builder_.CreateLShr(exact, bits_), type_);
  }

  Value* product_of_24_bits() {
    const auto low = [&](Value* value) {
      return builder_.CreateIntCast(builder_.CreateTrunc(value, builder_.getIntNTy(24)),
                                    builder_.getInt64Ty(), has_sign_);
    };
    Value* exact = builder_.CreateMul(low(x(0)), low(x(1)));
    const bool is_high = in_.take("hi");
    if (!is_high && !in_.take("lo")) PtxInstruction::fail();
    return builder_.CreateTrunc(builder_.CreateLShr(exact, is_high ? 16 : 0), type_);
  }

  /// A name that ends in `c` takes the carry in, and `.cc` sets it. After a difference the flag is
  /// set if there was no borrow: the ISA does not say so, but nvcc's 128-bit division relies on it.
  Value* sum(bool subtracts, Value* left, Value* right) {
    const auto op = subtracts ? llvm::Instruction::Sub : llvm::Instruction::Add;
    const bool takes_carry = in_.op.ends_with('c');
    const bool sets_carry = in_.take("cc");
    if (!takes_carry && !sets_carry) {
      if (!has_sign_ || !in_.take("sat")) return builder_.CreateBinOp(op, left, right);
      return builder_.CreateBinaryIntrinsic(subtracts ? intrinsic::ssub_sat : intrinsic::sadd_sat,
                                            left, right);
    }
    if ((takes_carry && in_.carry == nullptr) || left->getType() != type_) PtxInstruction::fail();
    const auto extended = [&](Value* value) {
      return builder_.CreateZExt(value, builder_.getIntNTy(2 * bits_));
    };
    Value* exact =
        builder_.CreateAdd(extended(left), extended(subtracts ? builder_.CreateNot(right) : right));
    exact =
        builder_.CreateAdd(exact, extended(takes_carry ? in_.carry : builder_.getInt1(subtracts)));
    if (sets_carry) in_.carry = builder_.CreateIsNotNull(builder_.CreateLShr(exact, bits_));
    return builder_.CreateTrunc(exact, type_);
  }

  /// The ISA leaves the sign of a remainder to the machine, but nvcc emits `rem` for C's `%`.
  Value* division(bool is_remainder) {
    Value* dividend = x(0);
    Value* divisor = x(1);
    Value* has_no_value = builder_.CreateIsNull(divisor);
    Value* negates = builder_.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type_));
    using llvm::Instruction;
    Value* result =
        builder_.CreateBinOp(is_remainder ? (has_sign_ ? Instruction::SRem : Instruction::URem)
                                          : (has_sign_ ? Instruction::SDiv : Instruction::UDiv),
                             dividend, harmless_divisor(builder_, divisor, has_sign_));
    if (has_sign_) {
      if (!is_remainder)
        result = builder_.CreateSelect(negates, builder_.CreateNeg(dividend), result);
      has_no_value = builder_.CreateOr(has_no_value,
                                       builder_.CreateAnd(is_lowest(builder_, dividend), negates));
    }
    return unspecified_where(builder_, has_no_value, result, "a zero divisor or INT_MIN by -1");
  }

  Value* arithmetic() {
    if (in_.is("add", 2) || in_.is("addc", 2)) return sum(false, x(0), x(1));
    if (in_.is("sub", 2) || in_.is("subc", 2)) return sum(true, x(0), x(1));
    if (in_.is("mul", 2)) return product();
    if (in_.is("mul24", 2)) return product_of_24_bits();
    if (in_.is("mad", 3) || in_.is("madc", 3) || in_.is("mad24", 3)) {
      Value* left = in_.op == "mad24" ? product_of_24_bits() : product();
      return sum(false, left, in_.source_as(2, left->getType()));
    }
    if (in_.is("div", 2) || in_.is("rem", 2)) return division(in_.op == "rem");
    if (in_.is("neg", 1)) return builder_.CreateNeg(x(0));
    if (in_.is("abs", 1))
      return builder_.CreateBinaryIntrinsic(intrinsic::abs, x(0), builder_.getFalse());
    const auto extreme = [&](bool is_least) {
      return builder_.CreateBinaryIntrinsic(is_least
                                                ? (has_sign_ ? intrinsic::smin : intrinsic::umin)
                                                : (has_sign_ ? intrinsic::smax : intrinsic::umax),
                                            x(0), x(1));
    };
    if (in_.is("min", 2) || in_.is("max", 2)) return extreme(in_.op == "min");
    if (in_.is("sad", 3))
      return builder_.CreateAdd(x(2), builder_.CreateSub(extreme(false), extreme(true)));
    return nullptr;
  }

  /// An amount past the width is the width.
  Value* shift(bool is_left) {
    Value* amount = in_.source_as(1, builder_.getInt32Ty());
    Value* fits = builder_.CreateICmpULT(amount, builder_.getInt32(bits_));
    amount =
        builder_.CreateSelect(fits, builder_.CreateZExtOrTrunc(amount, type_), constant(bits_ - 1));
    if (!is_left && has_sign_) return builder_.CreateAShr(x(0), amount);
    return builder_.CreateSelect(
        fits, is_left ? builder_.CreateShl(x(0), amount) : builder_.CreateLShr(x(0), amount),
        constant(0));
  }

  Value* leading_zeros(Value* value) const {
    return builder_.CreateZExtOrTrunc(
        builder_.CreateBinaryIntrinsic(intrinsic::ctlz, value, builder_.getFalse()),
        builder_.getInt32Ty());
  }

  /// The highest bit that is no copy of the sign, or all ones if there is none.
  Value* find_bit() {
    Value* value =
        has_sign_ ? builder_.CreateXor(x(0), builder_.CreateAShr(x(0), bits_ - 1)) : x(0);
    Value* zeros = leading_zeros(value);
    return builder_.CreateSelect(
        builder_.CreateIsNull(value), builder_.getInt32(~0U),
        in_.take("shiftamt") ? zeros : builder_.CreateSub(builder_.getInt32(bits_ - 1), zeros));
  }

  Value* on_bits() {
    if (in_.is("and", 2)) return builder_.CreateAnd(x(0), x(1));
    if (in_.is("or", 2)) return builder_.CreateOr(x(0), x(1));
    if (in_.is("xor", 2)) return builder_.CreateXor(x(0), x(1));
    if (in_.is("not", 1)) return builder_.CreateNot(x(0));
    if (in_.is("cnot", 1)) return builder_.CreateZExt(builder_.CreateIsNull(x(0)), type_);
    if (in_.is("shl", 2) || in_.is("shr", 2)) return shift(in_.op == "shl");
    if (in_.is("clz", 1)) return leading_zeros(x(0));
    if (in_.is("bfind", 1)) return find_bit();
    if (in_.is("brev", 1)) return builder_.CreateUnaryIntrinsic(intrinsic::bitreverse, x(0));
    if (!in_.is("popc", 1)) return nullptr;
    return builder_.CreateZExtOrTrunc(builder_.CreateUnaryIntrinsic(intrinsic::ctpop, x(0)),
                                      builder_.getInt32Ty());
  }

  PtxInstruction& in_;
  llvm::IRBuilderBase& builder_;
  llvm::Type* type_;
  unsigned bits_;
  bool has_sign_;
};

}  // namespace

Value* harmless_divisor(llvm::IRBuilderBase& builder, Value* divisor, bool is_signed) {
  llvm::Type* type = divisor->getType();
  Value* may_trap = builder.CreateIsNull(divisor);
  if (is_signed) {
    may_trap = builder.CreateOr(
        may_trap, builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type)));
  }
  return builder.CreateSelect(may_trap, llvm::ConstantInt::get(type, 1), divisor);
}

Value* compute_integer(PtxInstruction& instruction) {
  return IntegerInstruction(instruction).compute();
}

}  // namespace modcheck
