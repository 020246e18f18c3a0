#include <map>

#include "targets/front/ptx/ptx_instruction.h"

namespace modcheck {

namespace {

using llvm::Value;

class BitFieldInstruction {
 public:
  explicit BitFieldInstruction(PtxInstruction& instruction)
      : in_(instruction),
        builder_(instruction.builder),
        type_(instruction.types[0].type),
        bits_(instruction.types[0].bits()) {}

  Value* compute() {
    if (bits_ >= 32 && in_.is("bfe", 3)) return extract();
    if (bits_ >= 32 && in_.is("bfi", 4)) return insert();
    if (bits_ == 32 && in_.is("prmt", 3)) return permute();
    if (bits_ == 32 && in_.is("shf", 3)) return funnel_shift();
    return bits_ == 32 && in_.is("lop3", 4) ? look_up() : nullptr;
  }

 private:
  Value* constant(uint64_t value) const { return llvm::ConstantInt::get(type_, value); }

  Value* least(Value* x, Value* y) const {
    return builder_.CreateSelect(builder_.CreateICmpULT(x, y), x, y);
  }

  /// A position or a length, of which only the low byte counts.
  Value* low_byte(size_t i) const {
    return builder_.CreateZExt(builder_.CreateAnd(in_.source_as(i, builder_.getInt32Ty()), 0xFF),
                               type_);
  }

  /// Ones in the lowest `count` bits.
  Value* low_mask(Value* count) const {
    Value* high = builder_.CreateShl(llvm::Constant::getAllOnesValue(type_),
                                     least(count, constant(bits_ - 1)));
    return builder_.CreateNot(
        builder_.CreateSelect(builder_.CreateICmpULT(count, constant(bits_)), high, constant(0)));
  }

  Value* extract() {
    Value* start = least(low_byte(1), constant(bits_));
    Value* length = low_byte(2);
    Value* end = least(builder_.CreateAdd(start, length), constant(bits_));
    Value* mask = low_mask(builder_.CreateSub(end, start));
    Value* field = builder_.CreateAnd(
        builder_.CreateLShr(in_.source(0), least(start, constant(bits_ - 1))), mask);
    if (!in_.types[0].is_signed) return field;
    Value* top = builder_.CreateAnd(builder_.CreateSub(end, constant(1)), bits_ - 1);
    Value* is_negative = builder_.CreateAnd(
        builder_.CreateTrunc(builder_.CreateLShr(in_.source(0), top), builder_.getInt1Ty()),
        builder_.CreateIsNotNull(length));
    return builder_.CreateSelect(is_negative, builder_.CreateOr(field, builder_.CreateNot(mask)),
                                 field);
  }

  Value* insert() {
    Value* start = low_byte(2);
    Value* mask =
        builder_.CreateXor(low_mask(builder_.CreateAdd(start, low_byte(3))), low_mask(start));
    Value* field = builder_.CreateShl(in_.source(0), least(start, constant(bits_ - 1)));
    return builder_.CreateOr(builder_.CreateAnd(field, mask),
                             builder_.CreateAnd(in_.source(1), builder_.CreateNot(mask)));
  }

  /// The second source above the first.
  Value* joined() const {
    const auto wide = [&](size_t i) {
      return builder_.CreateZExt(in_.source(i), builder_.getInt64Ty());
    };
    return builder_.CreateOr(wide(0), builder_.CreateShl(wide(1), 32));
  }

  Value* shifted_down(Value* wide, Value* count) const {
    return builder_.CreateTrunc(
        builder_.CreateLShr(wide, builder_.CreateZExt(count, wide->getType())), type_);
  }

  /// A mode picks one of four selectors, by the two low bits of the third source.
  Value* byte_selectors() {
    static const std::map<std::string, uint64_t> kModes{
        {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670},
        {"rc8", 0x3333'2222'1111'0000}, {"ecl", 0x3333'3222'3211'3210},
        {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010}};
    for (const auto& [mode, selectors] : kModes) {
      if (in_.take(mode))
        return shifted_down(builder_.getInt64(selectors),
                            builder_.CreateShl(builder_.CreateAnd(in_.source(2), 3), 4));
    }
    return in_.source(2);
  }

  Value* permute() {
    Value* bytes = joined();
    Value* selectors = byte_selectors();
    Value* result = constant(0);
    for (unsigned i = 0; i < 4; ++i) {
      Value* selector = builder_.CreateLShr(selectors, 4 * i);
      Value* byte = builder_.CreateTrunc(
          shifted_down(bytes, builder_.CreateShl(builder_.CreateAnd(selector, 7), 3)),
          builder_.getInt8Ty());
      // The selector's top bit asks for copies of the byte's sign.
      byte = builder_.CreateSelect(builder_.CreateIsNull(builder_.CreateAnd(selector, 8)), byte,
                                   builder_.CreateAShr(byte, 7));
      result =
          builder_.CreateOr(builder_.CreateShl(builder_.CreateZExt(byte, type_), 8 * i), result);
    }
    return result;
  }

  Value* funnel_shift() {
    const bool clamps = in_.take("clamp");
    const bool is_left = in_.take("l");
    if ((!clamps && !in_.take("wrap")) || (!is_left && !in_.take("r"))) PtxInstruction::fail();
    Value* count =
        clamps ? least(in_.source(2), constant(32)) : builder_.CreateAnd(in_.source(2), 31);
    return shifted_down(joined(), is_left ? builder_.CreateSub(constant(32), count) : count);
  }

  /// Bit `4a + 2b + c` of the table is the result for the bits a, b and c.
  Value* look_up() {
    Value* result = constant(0);
    for (unsigned row = 0; row < 8; ++row) {
      const auto matching = [&](unsigned i) {
        return (row >> (2 - i) & 1) != 0 ? in_.source(i) : builder_.CreateNot(in_.source(i));
      };
      Value* with_row =
          builder_.CreateOr(builder_.CreateAnd({matching(0), matching(1), matching(2)}), result);
      result = builder_.CreateSelect(
          builder_.CreateIsNull(builder_.CreateAnd(in_.source(3), 1U << row)), result, with_row);
    }
    return result;
  }

  PtxInstruction& in_;
  llvm::IRBuilderBase& builder_;
  llvm::Type* type_;
  unsigned bits_;
};

}  // namespace

Value* compute_bit_field(PtxInstruction& instruction) {
  return BitFieldInstruction(instruction).compute();
}

}  // namespace modcheck
