#include "targets/routine/kernel/launch_registers.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

#include "targets/routine/ir_locations.h"

namespace modcheck {

namespace {

using llvm::Value;

/// What every CUDA device gives a block without being asked.
constexpr uint32_t kDynamicSharedBytes = 32 << 10;
constexpr auto kDynamicShared = "modcheck.dynamic_shared";

Value* wide_register(llvm::IRBuilderBase& builder, Register which, size_t dimension) {
  return builder.CreateZExt(read_register(builder, which, dimension), builder.getInt64Ty());
}

/// OpenCL's work-item functions, and ROCm's, for one dimension. Null for another name.
Value* work_item_value(llvm::IRBuilderBase& builder, llvm::StringRef name, size_t dimension) {
  static const std::map<llvm::StringRef, Register> kPlain{
      {"local_id", Register::Thread},
      {"group_id", Register::Block},
      {"local_size", Register::BlockSize},
      {"enqueued_local_size", Register::BlockSize},
      {"num_groups", Register::GridSize}};
  const auto read = [&](Register which) { return wide_register(builder, which, dimension); };
  if (kPlain.contains(name)) return read(kPlain.at(name));
  if (name == "global_offset") return builder.getInt64(0);
  if (name != "global_size" && name != "global_id") return nullptr;
  Value* blocks = read(name == "global_id" ? Register::Block : Register::GridSize);
  Value* threads = builder.CreateMul(blocks, read(Register::BlockSize));
  return name == "global_id" ? builder.CreateAdd(threads, read(Register::Thread)) : threads;
}

Value* work_item_call(llvm::IRBuilderBase& builder, llvm::StringRef name, Value* dimension) {
  // Past the last dimension, a size is 1 and a place is 0.
  Value* value = builder.getInt64(name.ends_with("size") || name == "num_groups" ? 1 : 0);
  for (uint32_t i = 0; i < 3; ++i) {
    Value* is_this =
        builder.CreateICmpEQ(dimension, llvm::ConstantInt::get(dimension->getType(), i));
    if (is_this == builder.getFalse()) continue;
    Value* own = work_item_value(builder, name, i);
    if (own == nullptr) return nullptr;
    value = is_this == builder.getTrue() ? own : builder.CreateSelect(is_this, own, value);
  }
  return value;
}

Value* launch_call(llvm::IRBuilderBase& builder, llvm::CallInst& call, llvm::StringRef name) {
  static const llvm::Regex kIntrinsic(
      R"(^llvm\.(nvvm\.read\.ptx\.sreg|amdgcn)\.(n?tid|n?ctaid|workitem\.id|workgroup\.id)\.([xyz])$)");
  static const llvm::Regex kWorkItem("^(_Z[0-9]+|__ockl_)get_([a-z_]*[a-ik-z])j?$");
  static const std::map<llvm::StringRef, Register> kRegisters{
      {"tid", Register::Thread},     {"workitem.id", Register::Thread},
      {"ctaid", Register::Block},    {"workgroup.id", Register::Block},
      {"ntid", Register::BlockSize}, {"nctaid", Register::GridSize}};
  llvm::SmallVector<llvm::StringRef> parts;
  if (kIntrinsic.match(name, &parts))
    return read_register(builder, kRegisters.at(parts[2]), parts[3][0] - 'x');
  if (call.arg_size() == 1 && call.getArgOperand(0)->getType()->isIntegerTy() &&
      kWorkItem.match(name, &parts))
    return work_item_call(builder, parts[2], call.getArgOperand(0));
  if (name == "llvm.nvvm.read.ptx.sreg.warpsize") return builder.getInt32(32);
  if (name != "llvm.nvvm.read.ptx.sreg.laneid") return nullptr;
  Value* number = read_register(builder, Register::Thread, 2);
  for (const size_t i : {1, 0}) {
    number = builder.CreateMul(number, read_register(builder, Register::BlockSize, i));
    number = builder.CreateAdd(number, read_register(builder, Register::Thread, i));
  }
  return builder.CreateAnd(number, 31);
}

/// AMD's kernels find the launch in memory, as does code under the imitation of the SDKs' headers.
Value* launch_load(llvm::IRBuilderBase& builder, llvm::LoadInst& load) {
  int64_t offset = 0;
  const Value* base =
      llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, load.getDataLayout())
          ->stripPointerCasts();
  const auto* call = llvm::dyn_cast<llvm::CallInst>(base);
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(base);
  if (call == nullptr && (global == nullptr || !global->isDeclaration())) return nullptr;
  const llvm::StringRef name =
      call != nullptr ? call->getCalledOperand()->getName() : base->getName();
  /// The dimension, if the load is of one of three numbers of this width that start here.
  const auto among = [&](int64_t start, int64_t bits) -> std::optional<size_t> {
    const int64_t number = (offset - start) / (bits / 8);
    return load.getType()->isIntegerTy(bits) && offset >= start &&
                   offset == start + number * bits / 8 && number < 3
               ? std::optional<size_t>(number)
               : std::nullopt;
  };
  static const std::map<llvm::StringRef, Register> kVariables{
      {"threadIdx", Register::Thread},
      {"blockIdx", Register::Block},
      {"blockDim", Register::BlockSize},
      {"gridDim", Register::GridSize},
      {"llvm.amdgcn.implicitarg.ptr", Register::GridSize}};
  if (const auto i = among(0, 32); i && kVariables.contains(name))
    return read_register(builder, kVariables.at(name), *i);
  const bool is_packet = name == "llvm.amdgcn.dispatch.ptr";
  if (!is_packet && name != "llvm.amdgcn.implicitarg.ptr") return nullptr;
  if (const auto i = among(is_packet ? 4 : 12, 16))
    return read_register(builder, Register::BlockSize, *i);
  if (const auto i = among(12, 32); i && is_packet)
    return work_item_value(builder, "global_size", *i);
  // The size of a last group that is not whole.
  return !is_packet && among(18, 16) ? builder.getInt32(0) : nullptr;
}

bool is_barrier(const llvm::CallInst& call, llvm::StringRef name) {
  static const llvm::Regex kOfBlock(
      R"(^(llvm\.nvvm\.(barrier0|bar\.sync|barrier\.sync|barrier\.cta\.sync(\.aligned)?\.all)|llvm\.amdgcn\.s\.barrier|_Z13__syncthreadsv|_Z7barrierj|_Z18work_group_barrierj.*)$)");
  return call.getType()->isVoidTy() && kOfBlock.match(name);
}

/// One thread runs at a time here, so its writes are in order for all.
bool is_fence(const llvm::Instruction& instruction, llvm::StringRef name) {
  static const llvm::Regex kFence(
      R"(^(llvm\.nvvm\.membar\..*|_Z[0-9]+(read_|write_)?mem_fencej)$)");
  return llvm::isa<llvm::FenceInst>(instruction) || kFence.match(name);
}

void size_dynamic_memory(llvm::Module& module) {
  llvm::GlobalVariable* memory = nullptr;
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    if (global.getAddressSpace() != kSharedSpace || !global.isDeclaration()) continue;
    llvm::Type* bytes =
        llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), kDynamicSharedBytes);
    if (memory == nullptr) {
      memory = new llvm::GlobalVariable(module, bytes, false, llvm::GlobalValue::InternalLinkage,
                                        llvm::UndefValue::get(bytes), kDynamicShared, nullptr,
                                        llvm::GlobalValue::NotThreadLocal, kSharedSpace);
      memory->setAlignment(llvm::Align(128));
    }
    global.replaceAllUsesWith(memory);
  }
}

}  // namespace

Value* read_register(llvm::IRBuilderBase& builder, Register which, size_t dimension) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(kReadRegister, builder.getInt32Ty(), builder.getInt32Ty()),
      builder.getInt32(3 * static_cast<size_t>(which) + dimension));
}

void emit_barrier(llvm::IRBuilderBase& builder, uint32_t site) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(
      module.getOrInsertFunction(kBarrier, builder.getVoidTy(), builder.getInt32Ty()),
      builder.getInt32(site));
}

void use_common_launch(llvm::Module& module) {
  size_dynamic_memory(module);
  for (llvm::GlobalVariable& global : module.globals()) {
    // In HIP's headers `threadIdx.x` and its like are empty objects, which only seem to have a
    // value.
    if (!global.getName().contains("__HIP_Coordinates")) continue;
    global.setInitializer(llvm::Constant::getNullValue(global.getValueType()));
    global.setLinkage(llvm::GlobalValue::InternalLinkage);
    global.setConstant(true);
    global.setExternallyInitialized(false);
  }
  llvm::SmallVector<llvm::WeakTrackingVH> addresses;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      const llvm::StringRef name =
          callee != nullptr && callee->isDeclaration() ? callee->getName() : "";
      llvm::IRBuilder<> builder(&instruction);
      Value* value = load != nullptr ? launch_load(builder, *load)
                     : !name.empty() && call->getType()->isIntegerTy()
                         ? launch_call(builder, *call, name)
                         : nullptr;
      if (value != nullptr) {
        instruction.replaceAllUsesWith(builder.CreateZExtOrTrunc(value, instruction.getType()));
        if (load != nullptr) addresses.emplace_back(load->getPointerOperand());
      } else if (!name.empty() && is_barrier(*call, name)) {
        emit_barrier(builder, 0);
        copy_location(instruction, *instruction.getPrevNode());
      } else if (!is_fence(instruction, name)) {
        continue;
      }
      instruction.eraseFromParent();
    }
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(addresses);
}

void note_launch_needs(const llvm::Module& module, KernelInterface& interface) {
  const llvm::Function* barrier = module.getFunction(kBarrier);
  interface.has_barriers = barrier != nullptr && !barrier->use_empty();
  if (module.getNamedGlobal(kDynamicShared) != nullptr)
    interface.shared_bytes = kDynamicSharedBytes;
}

}  // namespace modcheck
