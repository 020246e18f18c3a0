#include <llvm/ADT/APSInt.h>

#include <map>

#include "targets/front/ptx/ptx_instruction.h"

namespace modcheck {

namespace {

using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

enum class Direction : uint8_t { Zero, Down, Up };

class FloatInstruction {
 public:
  explicit FloatInstruction(PtxInstruction& instruction)
      : in_(instruction), builder_(instruction.builder), flushes_(instruction.take("ftz")) {}

  Value* compute() {
    if (const std::optional<Direction> direction = take_direction())
      return finished(directed(*direction));
    // Without `.rn` the assembler may fuse a product into a sum.
    llvm::FastMathFlags flags;
    flags.setAllowContract(!in_.take("rn"));
    flags.setApproxFunc(in_.take("approx") || in_.take("full"));
    const llvm::IRBuilderBase::FastMathFlagGuard restore(builder_);
    builder_.setFastMathFlags(flags);
    return finished(nearest());
  }

  Value* convert() {
    const PtxType to = in_.types.front();
    const PtxType from = in_.types.back();
    if (from.type->isIntegerTy())
      return to.type->isIntegerTy() ? between_integers(to, from) : finished(from_integer(to, from));
    Value* value = x(0);
    bool is_whole = false;
    for (const auto& [mode, rounding] : {std::pair{"rni", intrinsic::roundeven},
                                         {"rzi", intrinsic::trunc},
                                         {"rmi", intrinsic::floor},
                                         {"rpi", intrinsic::ceil}}) {
      if (!in_.take(mode)) continue;
      value = builder_.CreateUnaryIntrinsic(rounding, value);
      is_whole = true;
    }
    if (to.type->isIntegerTy() && !is_whole) PtxInstruction::fail();
    return to.type->isIntegerTy() ? to_integer(value, to)
                                  : finished(between_floats(value, to.type));
  }

 private:
  /// In a conversion, only singles are flushed.
  Value* flush(Value* value) const {
    const bool applies = flushes_ && (in_.op != "cvt" || value->getType()->isFloatTy());
    return applies ? flushed(builder_, value) : value;
  }

  Value* x(size_t i) const { return flush(in_.source(i)); }
  Value* wide(Value* value) const { return builder_.CreateFPExt(value, builder_.getDoubleTy()); }
  static Value* like(Value* value, double number) {
    return llvm::ConstantFP::get(value->getType(), number);
  }

  Value* finished(Value* value) {
    value = flush(value);
    if (!in_.take("sat")) return value;
    Value* at_most_one =
        builder_.CreateSelect(builder_.CreateFCmpOLT(value, like(value, 1)), value, like(value, 1));
    return builder_.CreateSelect(builder_.CreateFCmpOGT(value, like(value, 0)), at_most_one,
                                 like(value, 0));
  }

  std::optional<Direction> take_direction() {
    if (in_.take("rz")) return Direction::Zero;
    if (in_.take("rm")) return Direction::Down;
    return in_.take("rp") ? std::optional(Direction::Up) : std::nullopt;
  }

  Value* nearest() {
    if (in_.is("neg", 1)) return builder_.CreateFNeg(x(0));
    if (in_.is("rcp", 1)) return builder_.CreateFDiv(like(x(0), 1), x(0));
    if (in_.is("rsqrt", 1))
      return builder_.CreateFDiv(like(x(0), 1),
                                 builder_.CreateUnaryIntrinsic(intrinsic::sqrt, x(0)));
    if (in_.is("add", 2)) return builder_.CreateFAdd(x(0), x(1));
    if (in_.is("sub", 2)) return builder_.CreateFSub(x(0), x(1));
    if (in_.is("mul", 2)) return builder_.CreateFMul(x(0), x(1));
    if (in_.is("div", 2)) return builder_.CreateFDiv(x(0), x(1));
    // PTX gives the sign first.
    if (in_.is("copysign", 2))
      return builder_.CreateBinaryIntrinsic(intrinsic::copysign, x(1), x(0));
    static const std::map<std::pair<std::string, size_t>, intrinsic::ID> kCalls{
        {{"abs", 1}, intrinsic::fabs},   {{"sqrt", 1}, intrinsic::sqrt},
        {{"ex2", 1}, intrinsic::exp2},   {{"lg2", 1}, intrinsic::log2},
        {{"sin", 1}, intrinsic::sin},    {{"cos", 1}, intrinsic::cos},
        {{"min", 2}, intrinsic::minnum}, {{"max", 2}, intrinsic::maxnum},
        {{"fma", 3}, intrinsic::fma},    {{"mad", 3}, intrinsic::fma}};
    const auto call = kCalls.find({in_.op, in_.source_count});
    if (call == kCalls.end()) PtxInstruction::fail();
    std::vector<Value*> operands;
    operands.reserve(in_.source_count);
    for (size_t i = 0; i < in_.source_count; ++i) operands.push_back(x(i));
    return builder_.CreateIntrinsic(call->second, {operands[0]->getType()}, operands);
  }

  /// Moves a result that was rounded to nearest. `error` has the sign of the exact one less that.
  Value* redirected(Value* rounded, Value* error, Direction direction) const {
    llvm::Type* type = builder_.getIntNTy(rounded->getType()->getScalarSizeInBits());
    Value* bits = builder_.CreateBitCast(rounded, type);
    Value* is_negative = builder_.CreateIsNeg(bits);
    Value* is_low = builder_.CreateFCmpOGT(error, like(error, 0));
    Value* is_high = builder_.CreateFCmpOLT(error, like(error, 0));
    Value* moves = direction == Direction::Down ? is_high
                   : direction == Direction::Up
                       ? is_low
                       : builder_.CreateSelect(is_negative, is_low, is_high);
    Value* step = builder_.CreateSelect(builder_.CreateXor(is_low, is_negative),
                                        llvm::ConstantInt::get(type, 1),
                                        llvm::Constant::getAllOnesValue(type));
    return builder_.CreateBitCast(
        builder_.CreateSelect(moves, builder_.CreateAdd(bits, step), bits), rounded->getType());
  }

  Value* directed_sum(Value* left, Value* right, Value* addend, Direction direction) const {
    const auto fused = [&](Value* factor, Value* term) {
      return builder_.CreateIntrinsic(intrinsic::fma, {left->getType()}, {factor, right, term});
    };
    // Rounding down makes an exact cancellation -0.0.
    Value* rounded =
        direction == Direction::Down
            ? builder_.CreateFNeg(fused(builder_.CreateFNeg(left), builder_.CreateFNeg(addend)))
            : fused(left, addend);
    // Knuth's two-sum gives what the sum of doubles lost, unless that overflowed.
    Value* product = builder_.CreateFMul(wide(left), wide(right));
    Value* sum = builder_.CreateFAdd(product, wide(addend));
    Value* part = builder_.CreateFSub(sum, product);
    Value* lost = builder_.CreateFAdd(builder_.CreateFSub(product, builder_.CreateFSub(sum, part)),
                                      builder_.CreateFSub(wide(addend), part));
    const auto is_finite = [&](Value* x) { return builder_.createIsFPClass(x, llvm::fcFinite); };
    Value* overflowed = builder_.CreateAnd(
        {is_finite(product), is_finite(addend), builder_.CreateNot(is_finite(sum))});
    Value* error = builder_.CreateFAdd(builder_.CreateFSub(sum, wide(rounded)), lost);
    return redirected(rounded, builder_.CreateSelect(overflowed, builder_.CreateFNeg(sum), error),
                      direction);
  }

  Value* directed(Direction direction) {
    if (in_.is("add", 2)) return directed_sum(x(0), like(x(0), 1), x(1), direction);
    if (in_.is("sub", 2)) return directed_sum(x(1), like(x(0), -1), x(0), direction);
    // A double holds the product of two singles exactly, and nothing holds that of two doubles.
    if (!in_.types.back().type->isFloatTy()) PtxInstruction::fail();
    if (in_.is("fma", 3) || in_.is("mad", 3)) return directed_sum(x(0), x(1), x(2), direction);
    Value* rounded = nearest();
    const auto product = [&](Value* left, Value* right) {
      return builder_.CreateFMul(wide(left), wide(right));
    };
    if (in_.op == "mul")
      return redirected(rounded, builder_.CreateFSub(product(x(0), x(1)), wide(rounded)),
                        direction);
    if (in_.op == "sqrt")
      return redirected(rounded, builder_.CreateFSub(wide(x(0)), product(rounded, rounded)),
                        direction);
    if (in_.op != "div" && in_.op != "rcp") PtxInstruction::fail();
    Value* divisor = x(in_.source_count - 1);
    Value* rest = builder_.CreateFSub(wide(in_.op == "div" ? x(0) : like(divisor, 1)),
                                      product(rounded, divisor));
    return redirected(rounded, builder_.CreateFMul(rest, wide(divisor)), direction);
  }

  Value* between_integers(PtxType to, PtxType from) {
    Value* value = in_.source(0);
    if (!in_.take("sat")) return builder_.CreateIntCast(value, to.type, from.is_signed);
    constexpr unsigned kRoom = 128;
    const auto limit = [&](bool is_highest) {
      const llvm::APSInt bound = is_highest ? llvm::APSInt::getMaxValue(to.bits(), !to.is_signed)
                                            : llvm::APSInt::getMinValue(to.bits(), !to.is_signed);
      return builder_.getInt(bound.extend(kRoom));
    };
    value = builder_.CreateIntCast(value, builder_.getIntNTy(kRoom), from.is_signed);
    value = builder_.CreateBinaryIntrinsic(intrinsic::smin, value, limit(true));
    return builder_.CreateTrunc(
        builder_.CreateBinaryIntrinsic(intrinsic::smax, value, limit(false)), to.type);
  }

  Value* from_integer(PtxType to, PtxType from) {
    Value* value = in_.source(0);
    Value* rounded = from.is_signed ? builder_.CreateSIToFP(value, to.type)
                                    : builder_.CreateUIToFP(value, to.type);
    if (in_.take("rn")) return rounded;
    const std::optional<Direction> direction = take_direction();
    if (!direction) PtxInstruction::fail();
    llvm::Type* room = builder_.getIntNTy(std::max(64U, 2 * from.bits()));
    Value* exact = builder_.CreateIntCast(value, room, from.is_signed);
    Value* back = builder_.CreateIntrinsic(intrinsic::fptosi_sat, {room, builder_.getDoubleTy()},
                                           {wide(rounded)});
    Value* error =
        builder_.CreateSelect(builder_.CreateICmpEQ(exact, back), like(rounded, 0),
                              builder_.CreateSelect(builder_.CreateICmpSGT(exact, back),
                                                    like(rounded, 1), like(rounded, -1)));
    return redirected(rounded, error, *direction);
  }

  Value* between_floats(Value* value, llvm::Type* to) {
    const llvm::Type* from = value->getType();
    if (from != to && from->getScalarSizeInBits() == to->getScalarSizeInBits())
      PtxInstruction::fail();
    Value* rounded = builder_.CreateFPCast(value, to);
    in_.take("rn");
    const std::optional<Direction> direction = take_direction();
    if (!direction) return rounded;
    return redirected(rounded, builder_.CreateFSub(wide(value), wide(rounded)), *direction);
  }

  /// It always saturates. A NaN gives zero, or with a 64-bit side the top bit alone.
  Value* to_integer(Value* value, PtxType to) {
    in_.take("sat");
    Value* number =
        builder_.CreateIntrinsic(to.is_signed ? intrinsic::fptosi_sat : intrinsic::fptoui_sat,
                                 {to.type, value->getType()}, {value});
    if (to.bits() < 64 && !value->getType()->isDoubleTy()) return number;
    return builder_.CreateSelect(builder_.CreateFCmpUNO(value, value),
                                 builder_.getInt(llvm::APInt::getSignMask(to.bits())), number);
  }

  PtxInstruction& in_;
  llvm::IRBuilderBase& builder_;
  bool flushes_;
};

}  // namespace

Value* flushed(llvm::IRBuilderBase& builder, Value* x) {
  llvm::Type* type = x->getType();
  const unsigned width = type->getScalarSizeInBits();
  const llvm::APInt exponent = llvm::APFloat::getInf(type->getFltSemantics()).bitcastToAPInt();
  Value* bits = builder.CreateBitCast(x, builder.getIntNTy(width));
  Value* is_tiny = builder.CreateIsNull(builder.CreateAnd(bits, exponent));
  return builder.CreateBitCast(
      builder.CreateSelect(is_tiny, builder.CreateAnd(bits, llvm::APInt::getSignMask(width)), bits),
      type);
}

Value* compute_float(PtxInstruction& instruction) {
  return FloatInstruction(instruction).compute();
}

Value* compute_conversion(PtxInstruction& instruction) {
  return FloatInstruction(instruction).convert();
}

}  // namespace modcheck
