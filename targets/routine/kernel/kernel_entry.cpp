#include "targets/routine/kernel/kernel_entry.h"

#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "oracle/errors.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/kernel/launch_registers.h"

namespace modcheck {

namespace {

constexpr size_t kMostParameters = 512;

std::optional<Type> number_type_of(const llvm::Type* type) {
  if (type->isIntegerTy(1)) return Type::U8;
  return type->isIntegerTy() ? integer_type(static_cast<int>(type->getIntegerBitWidth()), true)
                             : float_type(type);
}

/// The type of a struct that is passed as a pointer to a copy.
llvm::Type* passed_type(const llvm::Argument& argument) {
  return argument.hasByValAttr()   ? argument.getParamByValType()
         : argument.hasByRefAttr() ? argument.getParamByRefType()
                                   : nullptr;
}

void add_members(KernelSignature& signature, const llvm::DataLayout& layout, llvm::Type* type,
                 Parameter parameter) {
  if (signature.details.size() > kMostParameters)
    throw InputError(
        fmt::format("{} takes more than {} numbers and arrays", signature.label, kMostParameters));
  if (type->isAggregateType() || type->isVectorTy()) {
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    const uint64_t count =
        record != nullptr ? record->getNumElements()
        : type->isArrayTy()
            ? type->getArrayNumElements()
            : llvm::cast<llvm::VectorType>(type)->getElementCount().getKnownMinValue();
    for (uint64_t i = 0; i < count; ++i) {
      llvm::Type* member = type->getContainedType(record != nullptr ? i : 0);
      const uint64_t offset = record != nullptr
                                  ? layout.getStructLayout(record)->getElementOffset(i)
                                  : i * layout.getTypeAllocSize(member);
      add_members(signature, layout, member,
                  {.name = fmt::format("{}_{}", parameter.name, i),
                   .argument = parameter.argument,
                   .offset = static_cast<uint32_t>(parameter.offset + offset)});
    }
    return;
  }
  parameter.is_array = type->isPointerTy();
  if (!parameter.is_array && !number_type_of(type))
    throw InputError(
        fmt::format("the parameter `{}` of {} has the type {}: a kernel takes pointers, and "
                    "numbers of up to 64 bits",
                    parameter.name, signature.label, printed(*type)));
  parameter.type = number_type_of(type).value_or(Type::U8);
  signature.add(std::move(parameter),
                {.is_typed = !type->isPointerTy(), .is_truth = type->isIntegerTy(1)});
}

/// Reads `x,y,z`, of which the last may be left out.
std::optional<Extents> extents_in(const llvm::Function& function, const char* attribute) {
  if (!function.hasFnAttribute(attribute)) return std::nullopt;
  Extents extents{1, 1, 1};
  llvm::StringRef rest = function.getFnAttribute(attribute).getValueAsString();
  for (uint32_t& extent : extents) {
    if (!rest.empty() && rest.split(',').first.trim().getAsInteger(10, extent)) return std::nullopt;
    rest = rest.split(',').second;
  }
  return extents;
}

/// Before LLVM 21, NVVM's launch bounds and kernels are listed apart from the function.
std::optional<uint32_t> annotation(const llvm::Function& function, llvm::StringRef key) {
  const llvm::NamedMDNode* list = function.getParent()->getNamedMetadata("nvvm.annotations");
  for (unsigned i = 0; list != nullptr && i < list->getNumOperands(); ++i) {
    const llvm::MDNode* note = list->getOperand(i);
    if (note->getNumOperands() == 0 ||
        llvm::mdconst::dyn_extract_or_null<llvm::Function>(note->getOperand(0)) != &function)
      continue;
    for (unsigned k = 1; k + 1 < note->getNumOperands(); k += 2) {
      const auto* value =
          llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(note->getOperand(k + 1));
      if (note->getOperand(k).equalsStr(key) && value != nullptr) return value->getZExtValue();
    }
  }
  return std::nullopt;
}

/// That a buffer is aligned as an allocation is, every verdict assumes.
void drop_alignment_hints(llvm::Function& kernel) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
    auto* hint = llvm::dyn_cast<llvm::AssumeInst>(&instruction);
    if (hint == nullptr || hint->getNumOperandBundles() != 1 ||
        !llvm::isa<llvm::ConstantInt>(hint->getArgOperand(0)) ||
        llvm::cast<llvm::ConstantInt>(hint->getArgOperand(0))->isZero())
      continue;
    const llvm::OperandBundleUse bundle = hint->getOperandBundleAt(0);
    const auto* bytes = bundle.getTagName() == "align" && bundle.Inputs.size() == 2
                            ? llvm::dyn_cast<llvm::ConstantInt>(bundle.Inputs[1])
                            : nullptr;
    if (bytes != nullptr && bytes->getLimitedValue() <= kAllocationAlignment &&
        llvm::isa<llvm::Argument>(bundle.Inputs[0]->stripPointerCasts()))
      hint->eraseFromParent();
  }
}

llvm::Value* local_memory(llvm::Module& module, llvm::Type* pointer) {
  llvm::Type* bytes =
      llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), Argument::kLocalBytes);
  auto* memory = new llvm::GlobalVariable(
      module, bytes, false, llvm::GlobalValue::InternalLinkage, llvm::UndefValue::get(bytes),
      "local", nullptr, llvm::GlobalValue::NotThreadLocal, pointer->getPointerAddressSpace());
  memory->setAlignment(llvm::Align(128));
  return memory;
}

}  // namespace

bool is_launched(const llvm::Function& function) {
  const llvm::CallingConv::ID convention = function.getCallingConv();
  return convention == llvm::CallingConv::PTX_Kernel ||
         convention == llvm::CallingConv::AMDGPU_KERNEL ||
         convention == llvm::CallingConv::SPIR_KERNEL || annotation(function, "kernel") == 1;
}

KernelSignature signature_of(const llvm::Function& function) {
  KernelSignature signature{.label = function.getName().str(), .is_signless = true};
  const llvm::DataLayout& layout = function.getDataLayout();
  for (const llvm::Argument& argument : function.args()) {
    llvm::Type* type =
        passed_type(argument) != nullptr ? passed_type(argument) : argument.getType();
    const uint32_t number = argument.getArgNo();
    if (is_launched(function) && type->isPointerTy() &&
        type->getPointerAddressSpace() == kSharedSpace) {
      signature.interface.arguments.push_back({Argument::Form::Local, Argument::kLocalBytes});
      continue;
    }
    signature.interface.arguments.push_back(
        {.size = static_cast<uint32_t>(layout.getTypeAllocSize(type).getKnownMinValue())});
    // An expression must be able to spell the name.
    std::string name = argument.hasName() ? argument.getName().str() : fmt::format("arg{}", number);
    std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
    add_members(signature, layout, type,
                {.name = name, .other_names = {std::to_string(number)}, .argument = number});
  }
  return signature;
}

void read_launch_attributes(const llvm::Function& function, KernelSignature& signature) {
  signature.has_launch = is_launched(function);
  signature.block = extents_in(function, "nvvm.reqntid");
  if (const std::optional<uint32_t> x = annotation(function, "reqntidx"))
    signature.block = {*x, annotation(function, "reqntidy").value_or(1),
                       annotation(function, "reqntidz").value_or(1)};
  if (const llvm::MDNode* required = function.getMetadata("reqd_work_group_size");
      required != nullptr && required->getNumOperands() == 3) {
    Extents& block = signature.block.emplace();
    for (unsigned i = 0; i < 3; ++i) {
      const auto* extent =
          llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(required->getOperand(i));
      block[i] = extent != nullptr ? extent->getZExtValue() : 0;
    }
  }
  if (const std::optional<Extents> most = extents_in(function, "nvvm.maxntid"))
    signature.most_threads = (*most)[0] * (*most)[1] * (*most)[2];
  if (const std::optional<uint32_t> x = annotation(function, "maxntidx"))
    signature.most_threads = *x * annotation(function, "maxntidy").value_or(1) *
                             annotation(function, "maxntidz").value_or(1);
  // It is the least and the most, and Clang gives every kernel the platform's.
  if (const std::optional<Extents> range = extents_in(function, "amdgpu-flat-work-group-size");
      range && (*range)[1] < 1024)
    signature.most_threads = (*range)[1];
  const auto is_impossible = [](uint64_t threads) { return threads == 0 || threads > 1024; };
  if (is_impossible(signature.most_threads.value_or(1)) ||
      (signature.block && is_impossible(uint64_t{(*signature.block)[0]} * (*signature.block)[1] *
                                        (*signature.block)[2])))
    throw InputError(signature.label +
                     " asks for blocks that are empty, or have more than 1024 threads");
  signature.lanes_in_block = extents_in(function, "modcheck.lanes").value_or(Extents{})[0];
  for (const llvm::StringRef text :
       llvm::split(function.getFnAttribute("modcheck.numbers").getValueAsString(), ',')) {
    if (uint64_t number = 0; llvm::to_integer(text, number))
      signature.built_in_numbers.push_back(number);
  }
}

std::optional<Type> stored_type(const llvm::Function& function) {
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (store == nullptr || llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(
                                llvm::getUnderlyingObject(store->getPointerOperand())))
      continue;
    // Where addresses are numbers, as in PTX, so are floats' bits.
    if (llvm::isa<llvm::IntToPtrInst>(llvm::getUnderlyingObject(store->getPointerOperand()))) break;
    return number_type_of(store->getValueOperand()->getType()->getScalarType());
  }
  return std::nullopt;
}

llvm::Type* parameter_type(llvm::LLVMContext& context, const Parameter& parameter) {
  if (parameter.is_array) return llvm::PointerType::get(context, 0);
  return llvm::Type::getIntNTy(context, width(parameter.type));
}

llvm::Function& declare_kernel_entry(llvm::Module& module, const KernelInterface& interface) {
  llvm::LLVMContext& context = module.getContext();
  std::vector<llvm::Type*> types;
  types.reserve(interface.parameters.size());
  for (const Parameter& parameter : interface.parameters)
    types.push_back(parameter_type(context, parameter));
  llvm::Function* entry =
      llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), types, false),
                             llvm::GlobalValue::ExternalLinkage, kEntry, module);
  entry->addFnAttr(kKernelAttribute);
  return *entry;
}

llvm::Function& add_kernel_entry(llvm::Function& kernel, const KernelSignature& signature) {
  const KernelInterface& interface = signature.interface;
  if (interface.arguments.size() != kernel.arg_size() || kernel.isVarArg())
    throw InputError(
        signature.label +
        " takes or returns a struct in a way that cannot be followed: pass its members one by one");
  llvm::Module& module = *kernel.getParent();
  // A use that is no call would leave it open what the kernel's pointers are.
  llvm::removeFromUsedLists(module, [&](const llvm::Constant* used) { return used == &kernel; });
  kernel.removeDeadConstantUsers();
  drop_alignment_hints(kernel);
  llvm::Function& entry = declare_kernel_entry(module, interface);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &entry));
  std::vector<llvm::Value*> arguments;
  for (const llvm::Argument& argument : kernel.args()) {
    llvm::Type* type = argument.getType();
    const Argument& given = interface.arguments[argument.getArgNo()];
    std::vector<std::pair<uint32_t, llvm::Value*>> members;
    for (const auto& [i, parameter] : llvm::enumerate(interface.parameters)) {
      if (parameter.argument == argument.getArgNo())
        members.emplace_back(parameter.offset, entry.getArg(i));
    }
    const bool is_whole = members.size() == 1 && passed_type(argument) == nullptr &&
                          members[0].second->getType()->isPointerTy() == type->isPointerTy();
    if (given.form == Argument::Form::Local) {
      arguments.push_back(local_memory(module, type));
    } else if (is_whole && type->isPointerTy()) {
      arguments.push_back(builder.CreateAddrSpaceCast(members[0].second, type));
    } else if (is_whole && (type->isIntegerTy() || type->isFloatingPointTy())) {
      arguments.push_back(builder.CreateBitCast(
          builder.CreateZExtOrTrunc(members[0].second,
                                    builder.getIntNTy(type->getScalarSizeInBits())),
          type));
    } else {
      llvm::Type* whole = passed_type(argument) != nullptr ? passed_type(argument) : type;
      const uint64_t size =
          std::max<uint64_t>(given.size, module.getDataLayout().getTypeAllocSize(whole));
      llvm::AllocaInst* copy =
          builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), size));
      copy->setAlignment(llvm::Align(128));
      builder.CreateLifetimeStart(copy);
      builder.CreateMemSet(copy, builder.getInt8(0), size, copy->getAlign());
      for (const auto& [offset, member] : members)
        builder.CreateAlignedStore(
            member, builder.CreateConstGEP1_32(builder.getInt8Ty(), copy, offset), llvm::Align(1));
      arguments.push_back(whole == type ? builder.CreateLoad(type, copy)
                                        : builder.CreateAddrSpaceCast(copy, type));
    }
  }
  if (is_launched(kernel)) kernel.setCallingConv(llvm::CallingConv::C);
  llvm::CallInst* call = builder.CreateCall(&kernel, arguments);
  call->setCallingConv(kernel.getCallingConv());
  call->setAttributes(kernel.getAttributes().removeFnAttributes(module.getContext()));
  builder.CreateRetVoid();
  return entry;
}

}  // namespace modcheck
