#include <map>

#include "targets/front/ptx/ptx_instruction.h"

namespace modcheck {

namespace {

using llvm::CmpInst;
using llvm::Value;

Value* compare_sources(PtxInstruction& instruction) {
  static const std::map<std::string, std::pair<CmpInst::Predicate, CmpInst::Predicate>> kTests{
      {"eq", {CmpInst::FCMP_OEQ, CmpInst::ICMP_EQ}},
      {"ne", {CmpInst::FCMP_ONE, CmpInst::ICMP_NE}},
      {"lt", {CmpInst::FCMP_OLT, CmpInst::ICMP_ULT}},
      {"le", {CmpInst::FCMP_OLE, CmpInst::ICMP_ULE}},
      {"gt", {CmpInst::FCMP_OGT, CmpInst::ICMP_UGT}},
      {"ge", {CmpInst::FCMP_OGE, CmpInst::ICMP_UGE}}};
  static const std::map<std::string, CmpInst::Predicate> kUnsignedTests{{"lo", CmpInst::ICMP_ULT},
                                                                        {"ls", CmpInst::ICMP_ULE},
                                                                        {"hi", CmpInst::ICMP_UGT},
                                                                        {"hs", CmpInst::ICMP_UGE}};
  llvm::IRBuilderBase& builder = instruction.builder;
  Value* x = instruction.source(0);
  Value* y = instruction.source(1);
  const bool is_float = x->getType()->isFloatingPointTy();
  if (is_float && instruction.take("ftz")) {
    x = flushed(builder, x);
    y = flushed(builder, y);
  }
  if (is_float && instruction.take("num")) return builder.CreateFCmpORD(x, y);
  if (is_float && instruction.take("nan")) return builder.CreateFCmpUNO(x, y);
  for (const auto& [name, predicates] : kTests) {
    const auto [on_floats, on_unsigned] = predicates;
    if (is_float && instruction.take(name + "u"))
      return builder.CreateFCmp(CmpInst::getUnorderedPredicate(on_floats), x, y);
    if (!instruction.take(name)) continue;
    if (is_float) return builder.CreateFCmp(on_floats, x, y);
    return builder.CreateICmp(instruction.types.back().is_signed
                                  ? llvm::ICmpInst::getSignedPredicate(on_unsigned)
                                  : on_unsigned,
                              x, y);
  }
  for (const auto& [name, predicate] : kUnsignedTests) {
    if (!is_float && instruction.take(name)) return builder.CreateICmp(predicate, x, y);
  }
  PtxInstruction::fail();
}

/// The comparison and its opposite, each combined with the third source if there is one.
std::pair<Value*, Value*> combined_comparison(PtxInstruction& instruction) {
  using llvm::Instruction;
  llvm::IRBuilderBase& builder = instruction.builder;
  Value* holds = compare_sources(instruction);
  Value* fails = builder.CreateNot(holds);
  if (instruction.source_count == 2) return {holds, fails};
  for (const auto& [name, op] :
       {std::pair{"and", Instruction::And}, {"or", Instruction::Or}, {"xor", Instruction::Xor}}) {
    if (instruction.source_count != 3 || !instruction.take(name)) continue;
    Value* third = instruction.source_as(2, builder.getInt1Ty());
    return {builder.CreateBinOp(op, holds, third), builder.CreateBinOp(op, fails, third)};
  }
  PtxInstruction::fail();
}

Value* test_float_class(PtxInstruction& instruction) {
  // The ISA counts the zeros as normal.
  for (const auto& [name, classes] : {std::pair{"finite", llvm::fcFinite},
                                      {"infinite", llvm::fcInf},
                                      {"number", ~llvm::fcNan},
                                      {"notanumber", llvm::fcNan},
                                      {"normal", llvm::fcNormal | llvm::fcZero},
                                      {"subnormal", llvm::fcSubnormal}}) {
    if (instruction.types[0].type->isFloatingPointTy() && instruction.take(name))
      return instruction.builder.createIsFPClass(instruction.source(0), classes);
  }
  PtxInstruction::fail();
}

Value* is_selector_not_negative(PtxInstruction& instruction) {
  llvm::IRBuilderBase& builder = instruction.builder;
  Value* selector = instruction.source(2);
  if (instruction.types[1].is_signed) return builder.CreateIsNotNeg(selector);
  if (!selector->getType()->isFloatTy()) PtxInstruction::fail();
  if (instruction.take("ftz")) selector = flushed(builder, selector);
  return builder.CreateFCmpOGE(selector, llvm::ConstantFP::getZero(selector->getType()));
}

}  // namespace

Value* compute_comparison(PtxInstruction& instruction) {
  llvm::IRBuilderBase& builder = instruction.builder;
  llvm::Type* type = instruction.types[0].type;
  const auto choose = [&](Value* condition) {
    return builder.CreateSelect(condition, instruction.source_as(0, type),
                                instruction.source_as(1, type));
  };
  if (instruction.types.size() == 1) {
    if (instruction.is("testp", 1)) return test_float_class(instruction);
    if (instruction.is("selp", 3)) return choose(instruction.source_as(2, builder.getInt1Ty()));
    if (instruction.op != "setp") return nullptr;
    const auto [first, second] = combined_comparison(instruction);
    instruction.second_result = second;
    return first;
  }
  if (instruction.types.size() != 2) return nullptr;
  if (instruction.is("slct", 3)) return choose(is_selector_not_negative(instruction));
  if (instruction.op != "set") return nullptr;
  Value* holds = combined_comparison(instruction).first;
  if (type->isIntegerTy()) return builder.CreateSExt(holds, type);
  return builder.CreateSelect(holds, llvm::ConstantFP::get(type, 1),
                              llvm::ConstantFP::getZero(type));
}

}  // namespace modcheck
