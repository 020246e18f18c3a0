#include "targets/routine/executor/operations.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include "oracle/formula/float_terms.h"
#include "targets/routine/executor/limits.h"
#include "targets/routine/executor/memory.h"
#include "targets/routine/ir_module.h"

namespace modcheck {
namespace {

using llvm::Instruction;

constexpr unsigned kWidestInteger = 1024;

Term compare_integers(llvm::CmpInst::Predicate predicate, Term x, Term y) {
  if (llvm::ICmpInst::isEquality(predicate)) {
    return predicate == llvm::CmpInst::ICMP_EQ ? eq(x, y) : ~eq(x, y);
  }
  const bool has_sign = llvm::CmpInst::isSigned(predicate);
  if (llvm::ICmpInst::isLT(predicate)) return less(x, y, has_sign);
  if (llvm::ICmpInst::isGT(predicate)) return less(y, x, has_sign);
  return llvm::ICmpInst::isLE(predicate) ? ~less(y, x, has_sign) : ~less(x, y, has_sign);
}

/// A predicate's bits select among equal, greater, less and unordered.
Term compare_floats(const Floats& floats, unsigned predicate, Term x, Term y) {
  if ((predicate & llvm::CmpInst::FCMP_UNO) != 0) {
    return ~compare_floats(floats, predicate ^ llvm::CmpInst::FCMP_TRUE, x, y);
  }
  Term holds = x.builder().boolean(false);
  if ((predicate & llvm::CmpInst::FCMP_OEQ) != 0) holds = holds | floats.equal(x, y);
  if ((predicate & llvm::CmpInst::FCMP_OGT) != 0) holds = holds | floats.less(y, x);
  if ((predicate & llvm::CmpInst::FCMP_OLT) != 0) holds = holds | floats.less(x, y);
  return holds;
}

std::optional<Op> integer_op(unsigned opcode) {
  static const std::map<unsigned, Op> kOps{
      {Instruction::Add, Op::Add},   {Instruction::Sub, Op::Sub},   {Instruction::Mul, Op::Mul},
      {Instruction::UDiv, Op::UDiv}, {Instruction::SDiv, Op::SDiv}, {Instruction::URem, Op::URem},
      {Instruction::SRem, Op::SRem}, {Instruction::And, Op::And},   {Instruction::Or, Op::Or},
      {Instruction::Xor, Op::Xor},   {Instruction::Shl, Op::Shl},   {Instruction::LShr, Op::LShr},
      {Instruction::AShr, Op::AShr}};
  const auto found = kOps.find(opcode);
  return found == kOps.end() ? std::nullopt : std::optional(found->second);
}

Term lift_scalar(const Instruction& instruction, const std::vector<Term>& operands) {
  const Term x = operands.front();
  const Term y = operands.back();
  const unsigned opcode = instruction.getOpcode();
  if (const auto op = integer_op(opcode)) return apply(*op, x, y);
  const llvm::Type* type = instruction.getType();
  const auto floats = [&] {
    return Floats(required_float_type(instruction.getOperand(0)->getType()));
  };
  switch (opcode) {
    case Instruction::Select: return select(x, operands[1], y);
    case Instruction::ICmp:
      return compare_integers(llvm::cast<llvm::CmpInst>(instruction).getPredicate(), x, y);
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt: return resize(x, scalar_width(type), opcode == Instruction::SExt);
    case Instruction::AddrSpaceCast: return x;
    case Instruction::FNeg: return floats().negate(x);
    case Instruction::FAdd: return floats().add(x, y);
    case Instruction::FSub: return floats().sub(x, y);
    case Instruction::FMul: return floats().mul(x, y);
    case Instruction::FDiv: return floats().div(x, y);
    case Instruction::FRem: return floats().apply(Op::FMod, {x, y});
    case Instruction::FCmp:
      return compare_floats(floats(), llvm::cast<llvm::CmpInst>(instruction).getPredicate(), x, y);
    case Instruction::FPExt:
    case Instruction::FPTrunc: return floats().convert(x, required_float_type(type));
    case Instruction::FPToSI:
    case Instruction::FPToUI:
      return floats().to_integer(x, scalar_width(type), opcode == Instruction::FPToSI);
    case Instruction::SIToFP:
    case Instruction::UIToFP:
      return Floats(required_float_type(type)).from_integer(x, opcode == Instruction::SIToFP);
    default: throw Unmodelled(std::string("uses the instruction ") + instruction.getOpcodeName());
  }
}

bool may_flush_subnormals(const Instruction& instruction) {
  const auto flushes = [&](const llvm::Type* type) {
    return type->isFPOrFPVectorTy() &&
           instruction.getFunction()->getDenormalMode(type->getScalarType()->getFltSemantics()) !=
               llvm::DenormalMode::getIEEE();
  };
  return flushes(instruction.getType()) || flushes(instruction.getOperand(0)->getType());
}

}  // namespace

int scalar_width(const llvm::Type* type) {
  type = type->getScalarType();
  if (type->isPointerTy()) return AddressSpace::kPointerWidth;
  if (!type->isIntegerTy()) return width(required_float_type(type));
  if (type->getIntegerBitWidth() > kWidestInteger) throw Unmodelled("uses " + printed(*type));
  return static_cast<int>(type->getIntegerBitWidth());
}

Type required_float_type(const llvm::Type* type) {
  const std::optional<Type> result = float_type(type->getScalarType());
  if (!result) throw Unmodelled("uses the type " + printed(*type));
  return *result;
}

Term join_bits(const Lanes& lanes) {
  Term bits = lanes.front();
  for (size_t i = 1; i < lanes.size(); ++i) bits = concatenate(lanes[i], bits);
  return bits;
}

Lanes split_bits(Term bits, const llvm::Type* type) {
  const int lane_width = scalar_width(type);
  Lanes lanes;
  for (int low = 0; low < bits.width(); low += lane_width)
    lanes.push_back(bit_field(bits, low, lane_width));
  return lanes;
}

Term loosen_if_allowed(const Instruction& instruction, Term result) {
  bool loose = !llvm::isa<llvm::SelectInst>(instruction) && may_flush_subnormals(instruction);
  if (const auto* math = llvm::dyn_cast<llvm::FPMathOperator>(&instruction)) {
    // Contraction changes a result only by not rounding a product.
    const bool may_fuse = math->hasAllowContract() && instruction.getOpcode() == Instruction::FMul;
    loose = loose || may_fuse || math->hasAllowReassoc() || math->hasAllowReciprocal() ||
            math->hasApproxFunc() || math->hasNoSignedZeros() || math->getFPAccuracy() > 0;
  }
  return loose ? apply(Op::Loose, result) : result;
}

Lanes lift_operation(const Instruction& instruction, const std::vector<Lanes>& operands) {
  if (instruction.getOpcode() == Instruction::BitCast) {
    if (operands[0].front().width() == scalar_width(instruction.getType())) return operands[0];
    return split_bits(join_bits(operands[0]), instruction.getType());
  }
  if (operands.empty() || instruction.getType()->isVoidTy()) {
    throw Unmodelled(std::string("uses the instruction ") + instruction.getOpcodeName());
  }
  return for_each_lane(operands, [&](const std::vector<Term>& scalars) {
    return loosen_if_allowed(instruction, lift_scalar(instruction, scalars));
  });
}

}  // namespace modcheck
