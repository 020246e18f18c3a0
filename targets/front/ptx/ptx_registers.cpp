// LLVM's own promotion takes an unset register for whichever value suits it. It also visits every
// block for each register, where this visits only those in which the register is live.

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "targets/front/ptx/ptx_passes.h"
#include "targets/front/ptx/ptx_variables.h"

namespace modcheck {

namespace {

using llvm::Instruction;

/// `accesses` are its loads and stores, in the order of the function's text.
void promote_register(llvm::AllocaInst& variable, const std::vector<Instruction*>& accesses) {
  llvm::IRBuilder<> builder(&variable);
  llvm::Value* unset = unset_bits(builder, variable.getAllocatedType());
  llvm::SSAUpdater updater;
  updater.Initialize(variable.getAllocatedType(), "");
  updater.AddAvailableValue(variable.getParent(), unset);
  for (Instruction* access : accesses) {
    if (llvm::isa<llvm::StoreInst>(access))
      updater.AddAvailableValue(access->getParent(), access->getOperand(0));
  }
  // A value may be another of these loads, so a handle follows it as that is replaced.
  std::vector<std::pair<Instruction*, llvm::WeakTrackingVH>> loaded;
  llvm::BasicBlock* block = variable.getParent();
  llvm::Value* current = unset;
  for (Instruction* access : accesses) {
    if (std::exchange(block, access->getParent()) != access->getParent()) current = nullptr;
    if (llvm::isa<llvm::StoreInst>(access)) {
      current = access->getOperand(0);
      continue;
    }
    if (current == nullptr) current = updater.GetValueInMiddleOfBlock(block);
    loaded.emplace_back(access, current);
  }
  for (const auto& [load, value] : loaded) load->replaceAllUsesWith(value);
  for (Instruction* access : accesses) access->eraseFromParent();
  variable.eraseFromParent();
}

}  // namespace

void promote_ptx_registers(llvm::Function& function) {
  llvm::MapVector<llvm::Value*, std::vector<Instruction*>> registers;
  for (Instruction& instruction : llvm::instructions(function)) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable != nullptr && variable->getAllocatedType()->isIntegerTy() &&
        llvm::isAllocaPromotable(variable))
      registers.insert({variable, {}});
    const auto accessed = registers.find(llvm::getLoadStorePointerOperand(&instruction));
    if (accessed != registers.end()) accessed->second.push_back(&instruction);
  }
  for (const auto& [variable, accesses] : registers)
    promote_register(*llvm::cast<llvm::AllocaInst>(variable), accesses);
}

}  // namespace modcheck
