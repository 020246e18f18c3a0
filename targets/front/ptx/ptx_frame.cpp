#include "targets/front/ptx/ptx_frame.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include "oracle/errors.h"
#include "targets/front/ptx/ptx_instruction.h"

namespace modcheck {

namespace {

using llvm::Value;

/// Null unless it is one that describes the launch.
Value* read_launch_register(llvm::IRBuilderBase& builder, llvm::StringRef name) {
  const auto [stem, axis] = name.split('.');
  const bool has_axes = stem == "%tid" || stem == "%ntid" || stem == "%ctaid" || stem == "%nctaid";
  if (name == "WARP_SZ") {
    name = "%warpsize";
  } else if (name != "%laneid" && !(has_axes && (axis == "x" || axis == "y" || axis == "z"))) {
    return nullptr;
  }
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      "llvm.nvvm.read.ptx.sreg." + name.drop_front().str(), builder.getInt32Ty()));
}

bool is_special_register(llvm::StringRef name) {
  constexpr std::array kStems{"tid",     "ntid",     "ctaid",    "nctaid",      "lane",
                              "warpid",  "nwarpid",  "smid",     "nsmid",       "gridid",
                              "cluster", "ncluster", "clock",    "is_explicit", "pm",
                              "envreg",  "global",   "reserved", "total_smem",  "dynamic_smem",
                              "aggr",    "current"};
  return name.consume_front("%") &&
         llvm::any_of(kStems, [&](const char* stem) { return name.starts_with(stem); });
}

}  // namespace

PtxFrame::PtxFrame(llvm::IRBuilderBase& builder, bool is_kernel, FindInFile find_in_file)
    : builder_(builder),
      is_kernel_(is_kernel),
      find_in_file_(std::move(find_in_file)),
      scopes_(1) {}

void PtxFrame::open_scope(const std::vector<std::string>& labels) {
  Scope& scope = scopes_.emplace_back();
  for (const std::string& name : labels)
    scope.labels[name] = llvm::BasicBlock::Create(builder_.getContext(), "", &function());
}

void PtxFrame::declare(const PtxVariable& variable) {
  if (variable.register_count) {
    scopes_.back().families[variable.name] = &variable;
  } else {
    bind(variable.name, make_ptx_variable(variable, function()));
  }
}

void PtxFrame::bind(const std::string& name, PtxSymbol symbol) {
  scopes_.back().symbols[name] = std::move(symbol);
}

const PtxSymbol* PtxFrame::find(const std::string& name) {
  constexpr size_t kMostDigits = 10;
  for (Scope& scope : llvm::reverse(scopes_)) {
    if (const auto known = scope.symbols.find(name); known != scope.symbols.end())
      return &known->second;
    for (size_t digits = 1; digits < name.size() && digits <= kMostDigits; ++digits) {
      uint64_t number = 0;
      if (llvm::StringRef(name).take_back(digits).getAsInteger(10, number)) break;
      const auto family = scope.families.find(name.substr(0, name.size() - digits));
      if (family != scope.families.end() && number < family->second->register_count &&
          std::to_string(number).size() == digits)
        return &(scope.symbols[name] = make_ptx_variable(*family->second, function()));
    }
  }
  return find_in_file_(name);
}

const PtxSymbol& PtxFrame::symbol(const std::string& name) {
  const PtxSymbol* found = find(name);
  // A name with a dot is a part of a vector register.
  if (found == nullptr && !is_special_register(name) && !name.contains('.'))
    throw InputError(
        fmt::format("{} is not declared: declare it, as in `.reg .b32 {};`", name, name));
  if (found == nullptr || found->address == nullptr) PtxInstruction::fail();
  return *found;
}

llvm::BasicBlock* PtxFrame::label(const std::string& name) const {
  for (const Scope& scope : llvm::reverse(scopes_)) {
    if (const auto found = scope.labels.find(name); found != scope.labels.end())
      return found->second;
  }
  throw InputError(fmt::format("there is no label {} in scope: add `{}:`", name, name));
}

llvm::IntegerType* PtxFrame::bits_of(llvm::Type* type) const {
  if (!type->isIntegerTy() && !type->isFloatingPointTy()) PtxInstruction::fail();
  return builder_.getIntNTy(type->getScalarSizeInBits());
}

Value* PtxFrame::load_register(const PtxSymbol& symbol) {
  return builder_.CreateLoad(llvm::cast<llvm::AllocaInst>(symbol.address)->getAllocatedType(),
                             symbol.address);
}

Value* PtxFrame::as_number(Value* pointer, llvm::Type* type) {
  return builder_.Insert(new llvm::PtrToIntInst(pointer, type));
}

Value* PtxFrame::read_name(const PtxOperand& operand, llvm::IntegerType* type) {
  Value* bits = read_launch_register(builder_, operand.text);
  if (bits == nullptr) {
    const PtxSymbol& named = symbol(operand.text);
    if (named.space != "reg") {
      if (type->getBitWidth() < 32) PtxInstruction::fail();
      Value* address = builder_.CreateAddrSpaceCast(named.address, pointer_type(named.space));
      return as_number(builder_.CreatePtrAdd(address, builder_.getInt64(operand.offset)), type);
    }
    bits = load_register(named);
  }
  const unsigned width = bits->getType()->getIntegerBitWidth();
  if (operand.offset != 0 || width < type->getBitWidth() || (width > 1 && type->isIntegerTy(1)))
    PtxInstruction::fail();
  return builder_.CreateTrunc(bits, type);
}

Value* PtxFrame::read(const PtxOperand& operand, llvm::Type* type) {
  llvm::IntegerType* bits = bits_of(type);
  if (operand.kind == PtxOperand::Kind::Name) {
    Value* value = read_name(operand, bits);
    if (operand.is_negated && !type->isIntegerTy(1)) PtxInstruction::fail();
    return builder_.CreateBitCast(operand.is_negated ? builder_.CreateNot(value) : value, type);
  }
  if (operand.kind != PtxOperand::Kind::Vector) return ptx_literal(operand, type);
  // `{low, high}` is one value, in equal parts.
  const size_t count = operand.parts.size();
  if (count == 0 || bits->getBitWidth() % count != 0) PtxInstruction::fail();
  const unsigned width = bits->getBitWidth() / count;
  Value* whole = llvm::Constant::getNullValue(bits);
  for (size_t i = 0; i < count; ++i) {
    Value* part = builder_.CreateZExt(read(operand.parts[i], builder_.getIntNTy(width)), bits);
    whole = i == 0 ? part : builder_.CreateOr(whole, builder_.CreateShl(part, i * width));
  }
  return builder_.CreateBitCast(whole, type);
}

void PtxFrame::write(const PtxOperand& operand, Value* value, bool is_signed, Value* guard) {
  Value* bits = builder_.CreateBitCast(value, bits_of(value->getType()));
  const unsigned width = bits->getType()->getIntegerBitWidth();
  if (operand.kind == PtxOperand::Kind::Vector) {
    const size_t count = operand.parts.size();
    if (count == 0 || width % count != 0) PtxInstruction::fail();
    for (size_t i = 0; i < count; ++i) {
      Value* part = i == 0 ? bits : builder_.CreateLShr(bits, i * width / count);
      write(operand.parts[i], builder_.CreateTrunc(part, builder_.getIntNTy(width / count)), false,
            guard);
    }
    return;
  }
  if (operand.kind != PtxOperand::Kind::Name || operand.is_negated || operand.offset != 0)
    PtxInstruction::fail();
  if (operand.text == "_") return;
  const PtxSymbol& named = symbol(operand.text);
  if (named.space != "reg" || named.is_read_only) PtxInstruction::fail();
  llvm::Type* type = llvm::cast<llvm::AllocaInst>(named.address)->getAllocatedType();
  if (type->getIntegerBitWidth() < width || (width == 1 && !type->isIntegerTy(1)))
    PtxInstruction::fail();
  bits = builder_.CreateIntCast(bits, type, is_signed);
  if (guard != nullptr) bits = builder_.CreateSelect(guard, bits, load_register(named));
  builder_.CreateStore(bits, named.address);
}

llvm::PointerType* PtxFrame::pointer_type(const std::string& space) const {
  // A parameter of a `.func` is in local memory once its address is taken.
  const bool is_local = space == "local" || (space == "param" && !is_kernel_);
  return builder_.getPtrTy(is_local            ? kPtxLocal
                           : space == "shared" ? kPtxShared
                           : space == "const"  ? kPtxConstant
                                               : kPtxGeneric);
}

Value* PtxFrame::pointer(const PtxOperand& operand, const std::string& space) {
  if (operand.kind != PtxOperand::Kind::Address) PtxInstruction::fail();
  const PtxSymbol& named = symbol(operand.text);
  Value* base = named.address;
  if (named.space == "reg") {
    base = builder_.CreateIntToPtr(load_register(named), pointer_type(space));
  } else if (named.space != space && (!space.empty() || named.space == "param")) {
    PtxInstruction::fail();
  }
  return operand.offset == 0 ? base
                             : builder_.CreatePtrAdd(base, builder_.getInt64(operand.offset));
}

}  // namespace modcheck
