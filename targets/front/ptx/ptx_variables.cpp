#include "targets/front/ptx/ptx_variables.h"

#include <llvm/IR/Module.h>

#include "targets/front/ptx/ptx_instruction.h"
#include "targets/front/ptx/ptx_tokens.h"

namespace modcheck {

namespace {

unsigned ptx_element_bits(const PtxVariable& variable, llvm::LLVMContext& context) {
  const std::optional<PtxType> type = ptx_type(variable.type, context);
  return type ? type->bits() * (type->is_pair ? 2 : 1) : 0;
}

/// Null if one of the values is not a number. The rest of the bytes are zero.
llvm::Constant* initial_bytes(const PtxVariable& variable, uint64_t size,
                              llvm::LLVMContext& context) {
  llvm::Type* element = ptx_type(variable.type, context)->type;
  std::vector<uint8_t> bytes;
  try {
    for (const PtxOperand& value : variable.initial_values) {
      const llvm::Constant* number = ptx_literal(value, element);
      const auto* real = llvm::dyn_cast<llvm::ConstantFP>(number);
      const llvm::APInt bits =
          real != nullptr ? real->getValue().bitcastToAPInt() : number->getUniqueInteger();
      for (unsigned low = 0; low < bits.getBitWidth(); low += 8)
        bytes.push_back(bits.extractBitsAsZExtValue(8, low));
    }
  } catch (const Unmodelled&) {
    return nullptr;
  }
  llvm::Type* rest = llvm::ArrayType::get(llvm::Type::getInt8Ty(context), size - bytes.size());
  return llvm::ConstantStruct::getAnon(
      {llvm::ConstantDataArray::get(context, bytes), llvm::Constant::getNullValue(rest)});
}

llvm::Value* make_ptx_global(const PtxVariable& variable, uint64_t size, llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  llvm::Type* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(context), size);
  const bool is_shared = variable.space == "shared";
  llvm::Constant* initial = nullptr;
  if (!is_shared) {
    initial = variable.is_extern ? nullptr : initial_bytes(variable, size, context);
    if (initial == nullptr) return nullptr;
    type = initial->getType();
  } else if (!variable.is_extern) {
    initial = llvm::UndefValue::get(type);
  }
  // The host can write any `.const` or `.global` variable, whatever its initial value.
  auto* global = new llvm::GlobalVariable(
      module, type, false,
      variable.is_extern ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage,
      initial, variable.name, nullptr, llvm::GlobalValue::NotThreadLocal,
      is_shared                   ? kPtxShared
      : variable.space == "const" ? kPtxConstant
                                  : kPtxGlobal,
      !is_shared);
  global->setAlignment(ptx_alignment(variable, context));
  return global;
}

}  // namespace

std::optional<uint64_t> ptx_size(const PtxVariable& variable, llvm::LLVMContext& context) {
  constexpr uint64_t kLongestArray = uint64_t{1} << 28;
  const uint64_t length = variable.length.value_or(1);
  const unsigned bits = ptx_element_bits(variable, context);
  if (!variable.is_understood || length > kLongestArray || bits < 8) return std::nullopt;
  return length * bits / 8;
}

llvm::Align ptx_alignment(const PtxVariable& variable, llvm::LLVMContext& context) {
  return llvm::Align(
      std::max<uint64_t>({variable.alignment, ptx_element_bits(variable, context) / 8, 1}));
}

PtxSymbol make_ptx_variable(const PtxVariable& variable, llvm::Function& function) {
  llvm::LLVMContext& context = function.getContext();
  llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  builder.SetCurrentDebugLocation({});
  const std::optional<uint64_t> size = ptx_size(variable, context);
  PtxSymbol symbol{.space = variable.space, .size = size.value_or(0)};
  const bool is_set = !variable.initial_values.empty();
  if (variable.space == "reg") {
    const unsigned bits = ptx_element_bits(variable, context);
    if (bits > 0 && variable.is_understood && !variable.length && !is_set)
      symbol.address = builder.CreateAlloca(builder.getIntNTy(bits));
  } else if (size && !is_set && (variable.space == "local" || variable.space == "param")) {
    llvm::AllocaInst* bytes =
        builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), *size));
    bytes->setAlignment(ptx_alignment(variable, context));
    symbol.address = bytes;
  } else if (size && (variable.space == "global" || variable.space == "const" ||
                      (variable.space == "shared" && !is_set))) {
    if (!ptx_type(variable.type, context)->is_pair || !is_set)
      symbol.address = make_ptx_global(variable, *size, *function.getParent());
  }
  return symbol;
}

llvm::Constant* ptx_literal(const PtxOperand& number, llvm::Type* type) {
  if (number.kind != PtxOperand::Kind::Number) PtxInstruction::fail();
  llvm::LLVMContext& context = type->getContext();
  llvm::StringRef text = number.text;
  const unsigned width = type->getScalarSizeInBits();
  const bool is_single = text.consume_front_insensitive("0f");
  const bool is_double = !is_single && text.consume_front_insensitive("0d");
  if (is_single || is_double) {
    uint64_t bits = 0;
    if (number.is_negated || width != (is_single ? 32 : 64) || text.size() != width / 4 ||
        text.getAsInteger(16, bits))
      PtxInstruction::fail();
    return llvm::ConstantExpr::getBitCast(llvm::ConstantInt::get(context, llvm::APInt(width, bits)),
                                          type);
  }
  if (type->isFloatingPointTy()) {
    double value = 0;
    if (text.contains_insensitive('x') || text.getAsDouble(value)) PtxInstruction::fail();
    return llvm::ConstantFP::get(type, number.is_negated ? -value : value);
  }
  const std::optional<uint64_t> value = ptx_integer(text);
  if (!value) PtxInstruction::fail();
  if (width == 1) return llvm::ConstantInt::getBool(context, *value != 0);
  return llvm::ConstantInt::get(
      context, llvm::APInt(64, number.is_negated ? -*value : *value).zextOrTrunc(width));
}

llvm::Value* unset_bits(llvm::IRBuilderBase& builder, llvm::Type* type) {
  return builder.CreateFreeze(llvm::PoisonValue::get(type));
}

}  // namespace modcheck
