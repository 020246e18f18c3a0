#include "targets/routine/kernel/native_kernel.h"

#include <llvm/IR/IRBuilder.h>

#include "targets/routine/kernel/launch_registers.h"

namespace modcheck {

namespace {

llvm::Value* load_register(llvm::IRBuilderBase& builder, llvm::Value* number) {
  llvm::Type* word = builder.getInt32Ty();
  llvm::Constant* registers = builder.GetInsertBlock()->getModule()->getOrInsertGlobal(
      kRegistersSymbol, llvm::ArrayType::get(word, kStartsBlock + 1));
  return builder.CreateLoad(word, builder.CreateGEP(word, registers, number));
}

}  // namespace

void use_native_launch(llvm::Module& module) {
  if (llvm::Function* read = module.getFunction(kReadRegister)) {
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", read));
    builder.CreateRet(load_register(builder, read->getArg(0)));
    read->setLinkage(llvm::GlobalValue::InternalLinkage);
    read->addFnAttr(llvm::Attribute::AlwaysInline);
  }
  if (llvm::Function* barrier = module.getFunction(kBarrier)) barrier->setName(kBarrierHook);
  if (llvm::Function* may_access = module.getFunction(kMayAccess)) may_access->setName(kBufferHook);
}

void add_native_thread(llvm::Function& entry, const std::string& name) {
  llvm::Module& module = *entry.getParent();
  llvm::LLVMContext& context = module.getContext();
  llvm::IRBuilder<> builder(context);
  llvm::Function* thread = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
      llvm::GlobalValue::ExternalLinkage, name, module);
  thread->setUWTableKind(llvm::UWTableKind::Default);
  llvm::BasicBlock* start = llvm::BasicBlock::Create(context, "", thread);
  llvm::BasicBlock* fresh = llvm::BasicBlock::Create(context, "", thread);
  llvm::BasicBlock* run = llvm::BasicBlock::Create(context, "", thread);
  builder.SetInsertPoint(start);
  builder.CreateCondBr(builder.CreateIsNull(load_register(builder, builder.getInt32(kStartsBlock))),
                       run, fresh);

  // A read of shared memory that this block never set must not find an earlier block's answers.
  builder.SetInsertPoint(fresh);
  for (llvm::GlobalVariable& global : module.globals()) {
    if (global.getAddressSpace() != kSharedSpace || global.isDeclaration()) continue;
    builder.CreateMemSet(
        builder.CreateAddrSpaceCast(&global, builder.getPtrTy()), builder.getInt8(kUnsetSharedByte),
        module.getDataLayout().getTypeAllocSize(global.getValueType()), llvm::Align(1));
  }

  builder.CreateBr(run);

  builder.SetInsertPoint(run);
  std::vector<llvm::Value*> arguments;
  for (const llvm::Argument& argument : entry.args())
    arguments.push_back(builder.CreateLoad(
        argument.getType(),
        builder.CreateConstGEP1_32(builder.getInt64Ty(), thread->getArg(0), argument.getArgNo())));
  builder.CreateCall(&entry, arguments);
  builder.CreateRetVoid();
  entry.setLinkage(llvm::GlobalValue::InternalLinkage);
}

}  // namespace modcheck
