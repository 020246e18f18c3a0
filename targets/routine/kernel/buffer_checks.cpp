#include "targets/routine/kernel/buffer_checks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/doubts/accesses.h"
#include "targets/routine/doubts/pointer_origins.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/ir_reach.h"
#include "targets/routine/kernel/launch_registers.h"

namespace modcheck {

namespace {

bool may_be_in_buffer(const PointerOrigins& origins, const llvm::Value* address) {
  return llvm::any_of(origins.of(address), [](const Origin& origin) {
    return origin.object == nullptr ||
           (llvm::isa<llvm::Argument>(origin.object) && !is_local(origin.object));
  });
}

}  // namespace

void emit_buffer_check(llvm::IRBuilderBase& builder, llvm::Value* address, llvm::Value* size,
                       llvm::Align alignment, bool writes, SiteId site) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  const llvm::FunctionCallee may_access =
      module.getOrInsertFunction(kMayAccess, builder.getInt1Ty(), builder.getPtrTy(),
                                 builder.getInt64Ty(), builder.getInt64Ty(), builder.getInt32Ty());
  llvm::Value* start = builder.CreateAddrSpaceCast(address, builder.getPtrTy());
  llvm::Value* is_allowed = builder.CreateCall(
      may_access, {start, builder.CreateZExt(size, builder.getInt64Ty()),
                   builder.getInt64(alignment.value()), builder.getInt32(writes ? 1 : 0)});
  emit_check(builder,
             builder.CreateSelect(is_allowed, builder.getInt32(0), builder.getInt32(site)));
}

void add_buffer_checks(llvm::Module& module, Platform platform, SiteMaker& sites) {
  const llvm::Function& entry = *module.getFunction(kEntry);
  const PointerOrigins origins(entry);
  struct Use {
    llvm::Instruction* instruction;
    llvm::Value* address;
    bool writes;
  };
  std::vector<Use> uses;
  for (llvm::Function* function : definitions_reached_from(entry)) {
    for (llvm::Instruction& instruction : llvm::instructions(*function)) {
      const auto note = [&](llvm::Value* address, bool writes) {
        if (address != nullptr && address->getType()->isPointerTy() &&
            may_be_in_buffer(origins, address))
          uses.push_back({&instruction, address, writes});
      };
      note(llvm::getLoadStorePointerOperand(&instruction), llvm::isa<llvm::StoreInst>(instruction));
      if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction))
        note(copy->getRawSource(), false);
      if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
        note(fill->getRawDest(), true);
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr && call->getCalledOperand()->getName() == kBarrier &&
          promises_of(platform).needs_whole_barriers)
        call->setArgOperand(
            0, llvm::ConstantInt::get(call->getArgOperand(0)->getType(),
                                      sites.add(Hazard::Undefined, kPartialBarrier, *call)));
    }
  }
  for (const auto& [instruction, address, writes] : uses) {
    llvm::IRBuilder<> builder(instruction);
    const SiteId site =
        sites.add(Hazard::Undefined, writes ? kStrayWrite : kStrayRead, *instruction);
    if (writes)
      instruction->setMetadata(kStoresInBuffer, llvm::MDNode::get(module.getContext(), {}));
    if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(instruction)) {
      const llvm::MaybeAlign alignment =
          writes ? fill->getDestAlign() : llvm::cast<llvm::MemTransferInst>(fill)->getSourceAlign();
      emit_buffer_check(builder, address, fill->getLength(), alignment.valueOrOne(), writes, site);
    } else {
      const llvm::TypeSize size =
          module.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(instruction));
      emit_buffer_check(builder, address, builder.CreateTypeSize(builder.getInt64Ty(), size),
                        llvm::getLoadStoreAlignment(instruction), writes, site);
    }
  }
}

void add_overlay_checks(llvm::Module& module, const std::map<uint64_t, uint64_t>& overlays,
                        SiteMaker& sites) {
  if (overlays.empty()) return;
  const llvm::Function& entry = *module.getFunction(kEntry);
  const PointerOrigins origins(entry);
  std::vector<std::pair<llvm::GetElementPtrInst*, uint64_t>> members;
  for (llvm::Function* function : definitions_reached_from(entry)) {
    for (llvm::Instruction& instruction : llvm::instructions(*function)) {
      auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
      if (member == nullptr || member->getNumIndices() < 2 ||
          !member->getSourceElementType()->isStructTy())
        continue;
      const auto overlay =
          overlays.find(module.getDataLayout().getTypeAllocSize(member->getSourceElementType()));
      if (overlay != overlays.end() && may_be_in_buffer(origins, member))
        members.emplace_back(member, overlay->second);
    }
  }
  for (const auto& [member, alignment] : members) {
    llvm::IRBuilder<> builder(member);
    emit_buffer_check(
        builder, member->getPointerOperand(), builder.getInt64(0), llvm::Align(alignment), false,
        sites.add(Hazard::Undefined, "a member of a struct that is misaligned", *member));
  }
}

void drop_invariant_loads(llvm::Function& entry) {
  const PointerOrigins origins(entry);
  std::vector<Access> writes = accesses_reached_from(entry, origins);
  std::erase_if(writes, [](const Access& access) { return !access.writes; });
  for (llvm::Function* function : definitions_reached_from(entry)) {
    for (llvm::Instruction& instruction : llvm::instructions(*function)) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (load == nullptr || !load->hasMetadata(llvm::LLVMContext::MD_invariant_load)) continue;
      const Access read{llvm::MemoryLocation::get(load), false,
                        origins.of(load->getPointerOperand())};
      if (llvm::none_of(writes, [&](const Access& write) { return write.may_overlap(read); }))
        load->setMetadata(llvm::LLVMContext::MD_invariant_load, nullptr);
    }
  }
}

}  // namespace modcheck
