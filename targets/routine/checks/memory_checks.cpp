#include "targets/routine/checks/memory_checks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/doubts/determinism.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/kernel/launch_registers.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

constexpr char kObjectTable[] = {
#embed "targets/routine/checks/object_table.c"
    , 0};

/// Null if the access is plainly inside its object.
Value* in_object(llvm::IRBuilder<>& builder, Value* address, Value* size, llvm::Align alignment,
                 bool is_from_clang) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  const llvm::DataLayout& layout = module.getDataLayout();
  Value* base = llvm::getUnderlyingObject(address);
  std::optional<llvm::TypeSize> room;
  const auto* variable = dyn_cast<llvm::AllocaInst>(base);
  if (variable != nullptr && (is_from_clang || llvm::isAllocaPromotable(variable)))
    room = variable->getAllocationSize(layout);
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(base);
      global != nullptr && global->hasInitializer())
    room = layout.getTypeAllocSize(global->getValueType());
  int64_t offset = 0;
  const auto* bytes = dyn_cast<llvm::ConstantInt>(size);
  if (room && !room->isScalable() && bytes != nullptr &&
      llvm::GetPointerBaseWithConstantOffset(address, offset, layout) == base && offset >= 0 &&
      offset + bytes->getZExtValue() <= *room && llvm::isAligned(alignment, offset))
    return nullptr;
  llvm::Type* pointer = builder.getPtrTy();
  return builder.CreateCall(
      module.getOrInsertFunction(kInObjectFunction, builder.getInt1Ty(), pointer, pointer,
                                 builder.getInt64Ty(), builder.getInt64Ty()),
      {builder.CreateAddrSpaceCast(base, pointer), builder.CreateAddrSpaceCast(address, pointer),
       builder.CreateZExt(size, builder.getInt64Ty()), builder.getInt64(alignment.value())});
}

/// The pointers that it passes or returns, each with the bytes that an attribute promises there.
std::vector<std::pair<Value*, uint64_t>> dereferenceable_operands(const Instruction& instruction) {
  std::vector<std::pair<Value*, uint64_t>> pointers;
  const auto add = [&](Value* pointer, llvm::AttributeSet attributes) {
    const uint64_t bytes =
        std::max(attributes.getDereferenceableBytes(), attributes.getDereferenceableOrNullBytes());
    if (bytes > 0) pointers.emplace_back(pointer, bytes);
  };
  if (const auto* exit = dyn_cast<llvm::ReturnInst>(&instruction))
    add(exit->getReturnValue(), exit->getFunction()->getAttributes().getRetAttrs());
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || call->getCalledFunction() == nullptr) return pointers;
  for (const llvm::AttributeList list :
       {call->getAttributes(), call->getCalledFunction()->getAttributes()}) {
    for (unsigned i = 0; i < call->arg_size(); ++i)
      add(call->getArgOperand(i), list.getParamAttrs(i));
  }
  return pointers;
}

void check_accesses(Instruction& instruction, bool is_from_clang, SiteMaker& sites) {
  llvm::IRBuilder<> builder(&instruction);
  const auto check = [&](Value* address, Value* size, Value* is_empty, llvm::Align alignment = {}) {
    Value* is_inside = in_object(builder, address, size, alignment, is_from_clang);
    if (is_inside == nullptr) return;
    const SiteId site = sites.add(Hazard::Undefined, kStrayAccess, instruction);
    emit_check(builder, builder.CreateSelect(builder.CreateOr(is_inside, is_empty),
                                             builder.getInt32(0), builder.getInt32(site)));
  };
  if (auto* fill = dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    Value* is_empty = builder.CreateIsNull(fill->getLength());
    check(fill->getRawDest(), fill->getLength(), is_empty);
    if (auto* copy = dyn_cast<llvm::MemTransferInst>(fill))
      check(copy->getRawSource(), copy->getLength(), is_empty);
  }
  // Clang says the same of every reference, also of one that is never used.
  if (!is_from_clang) {
    for (const auto& [pointer, bytes] : dereferenceable_operands(instruction))
      check(pointer, builder.getInt64(bytes), builder.CreateIsNull(pointer));
  }
  Value* address = llvm::getLoadStorePointerOperand(&instruction);
  if (address == nullptr) return;
  const llvm::TypeSize size = instruction.getModule()->getDataLayout().getTypeStoreSize(
      llvm::getLoadStoreType(&instruction));
  check(address, builder.CreateTypeSize(builder.getInt64Ty(), size), builder.getFalse(),
        llvm::getLoadStoreAlignment(&instruction));
  // No step on the way may leave the object either.
  for (auto* step = dyn_cast<llvm::GEPOperator>(address); step != nullptr;) {
    step = dyn_cast<llvm::GEPOperator>(step->getPointerOperand());
    if (step != nullptr && step->isInBounds()) check(step, builder.getInt64(0), builder.getFalse());
  }
}

void check_overlap(llvm::MemCpyInst& copy, SiteMaker& sites) {
  llvm::IRBuilder<> builder(&copy);
  const Value* one = llvm::getUnderlyingObject(copy.getRawDest());
  const Value* other = llvm::getUnderlyingObject(copy.getRawSource());
  if (one != other && llvm::isIdentifiedObject(one) && llvm::isIdentifiedObject(other)) return;
  Value* to = builder.CreateAddrSpaceCast(copy.getRawDest(), builder.getPtrTy());
  Value* from = builder.CreateAddrSpaceCast(copy.getRawSource(), builder.getPtrTy());
  const auto runs_into = [&](Value* low, Value* high) {
    return builder.CreateAnd(
        builder.CreateICmpULT(low, high),
        builder.CreateICmpULT(high, builder.CreatePtrAdd(low, copy.getLength())));
  };
  const SiteId site = sites.add(Hazard::Undefined, "a memcpy between places that overlap", copy);
  emit_check(builder,
             builder.CreateSelect(builder.CreateOr(runs_into(to, from), runs_into(from, to)),
                                  builder.getInt32(site), builder.getInt32(0)));
}

/// A read of what was never set then gives a wrong result, and not an earlier run's right one.
void scribble(llvm::IRBuilder<>& builder, Value* object, Value* size) {
  constexpr uint64_t kLargest = 4096;
  const auto* bytes = dyn_cast<llvm::ConstantInt>(size);
  if (llvm::isa<llvm::AllocaInst>(object) && bytes != nullptr && bytes->getZExtValue() <= kLargest)
    builder.CreateMemSet(object, builder.getInt8(0xA5), size, llvm::Align(1));
}

void start_table(llvm::IRBuilder<>& builder) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(module.getOrInsertFunction("modcheck_start", builder.getVoidTy()));
  for (llvm::GlobalVariable& global : module.globals()) {
    // Messages are many, and no result is made of them.
    if (!global.hasInitializer() || global.isThreadLocal() || global.hasAppendingLinkage() ||
        global.getName().starts_with(kPoisonGlobalPrefix) || global.getName().starts_with(".str") ||
        global.getName().starts_with("__PRETTY"))
      continue;
    builder.CreateCall(
        module.getOrInsertFunction("modcheck_global", builder.getVoidTy(), builder.getPtrTy(),
                                   builder.getInt64Ty()),
        {builder.CreateAddrSpaceCast(&global, builder.getPtrTy()),
         builder.getInt64(module.getDataLayout().getTypeAllocSize(global.getValueType()))});
    // What follows it must not pass for its neighbour.
    global.setAlignment(std::max(global.getAlign().valueOrOne(), llvm::Align(64)));
    global.setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::None);
  }
}

void track_variables(llvm::Function& function, bool keeps_table) {
  llvm::Module& module = *function.getParent();
  const llvm::DataLayout& layout = module.getDataLayout();
  llvm::IRBuilder<> builder(&function.getEntryBlock().front());
  llvm::Type* pointer = builder.getPtrTy();
  const auto size_of = [&](Value* object) -> Value* {
    const auto* variable = dyn_cast<llvm::AllocaInst>(object);
    if (variable == nullptr)
      return builder.getInt64(
          layout.getTypeAllocSize(llvm::cast<llvm::Argument>(object)->getParamByValType()));
    return builder.CreateMul(
        builder.CreateTypeSize(builder.getInt64Ty(),
                               layout.getTypeAllocSize(variable->getAllocatedType())),
        builder.CreateZExt(variable->getOperand(0), builder.getInt64Ty()));
  };
  const auto mark = [&](Value* object, bool is_born) {
    if (is_born) scribble(builder, object, size_of(object));
    if (!keeps_table) return;
    Value* address = builder.CreateAddrSpaceCast(object, pointer);
    if (is_born) {
      builder.CreateCall(module.getOrInsertFunction("modcheck_born", builder.getVoidTy(), pointer,
                                                    builder.getInt64Ty()),
                         {address, size_of(object)});
    } else {
      builder.CreateCall(module.getOrInsertFunction("modcheck_died", builder.getVoidTy(), pointer),
                         address);
    }
  };
  if (keeps_table && function.getName() == kEntry) start_table(builder);
  // Threads that take turns would share the table, so it has only their globals.
  keeps_table = keeps_table && module.getFunction(kBarrier) == nullptr;
  llvm::SetVector<Value*> objects;
  for (llvm::Argument& argument : function.args()) {
    if (argument.hasByValAttr() && objects.insert(&argument)) mark(&argument, true);
  }
  const auto instructions = llvm::to_vector(llvm::make_pointer_range(llvm::instructions(function)));
  for (Instruction* instruction : instructions) {
    const auto* variable = dyn_cast<llvm::AllocaInst>(instruction);
    if (variable == nullptr || llvm::isAllocaPromotable(variable)) continue;
    builder.SetInsertPoint(instruction->getNextNode());
    objects.insert(instruction);
    mark(instruction, true);
  }
  for (Instruction* instruction : instructions) {
    builder.SetInsertPoint(instruction);
    if (llvm::isa<llvm::ReturnInst>(instruction)) {
      for (Value* object : objects) {
        const auto* variable = dyn_cast<Instruction>(object);
        if (variable == nullptr || variable->getParent()->isEntryBlock()) mark(object, false);
      }
    }
    if (!instruction->isLifetimeStartOrEnd()) continue;
    const auto& marker = *llvm::cast<llvm::IntrinsicInst>(instruction);
    Value* object = marker.getArgOperand(marker.arg_size() - 1)->stripPointerCasts();
    if (objects.contains(object))
      mark(object, marker.getIntrinsicID() == llvm::Intrinsic::lifetime_start);
    // With its markers, a dead variable would lend its place to a live one.
    instruction->eraseFromParent();
  }
}

}  // namespace

void add_memory_checks(llvm::Module& module, bool is_from_clang, SiteMaker& sites) {
  for (llvm::Function& function : module) {
    for (Instruction& instruction : llvm::instructions(function)) {
      check_accesses(instruction, is_from_clang, sites);
      // A test for null that a sanitizer added is no use of the address.
      if (compares_addresses(instruction) &&
          !instruction.hasMetadata(llvm::LLVMContext::MD_nosanitize))
        instruction.setMetadata(kComparesAddresses, llvm::MDNode::get(module.getContext(), {}));
      if (auto* copy = dyn_cast<llvm::MemCpyInst>(&instruction)) check_overlap(*copy, sites);
    }
  }
}

bool track_objects(llvm::Module& module, bool needed) {
  // Variadic arguments lie on the stack, but in no variable.
  needed = needed && llvm::none_of(module, [](const llvm::Function& function) {
             return function.isVarArg() && !function.isDeclaration();
           });
  llvm::Function* question = module.getFunction(kInObjectFunction);
  while (!needed && question != nullptr && !question->use_empty()) {
    auto& check = *llvm::cast<llvm::CallInst>(question->user_back());
    check.replaceAllUsesWith(llvm::ConstantInt::getTrue(module.getContext()));
    check.eraseFromParent();
  }
  const bool keeps_table = question != nullptr && !question->use_empty();
  for (llvm::Function& function : module) {
    if (needed && !function.isDeclaration()) track_variables(function, keeps_table);
  }
  return keeps_table;
}

std::string_view object_table_source() { return kObjectTable; }

}  // namespace modcheck
