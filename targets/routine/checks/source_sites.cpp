#include "targets/routine/checks/source_sites.h"

#include <llvm/IR/InstIterator.h>

#include "targets/routine/checks/explicit_checks.h"

namespace modcheck {

std::optional<std::string> add_source_faults(llvm::Module& module,
                                             const std::vector<SourceFault>& faults,
                                             SiteMaker& sites) {
  std::optional<std::string> unplaced;
  for (const SourceFault& fault : faults) {
    const auto is_inside = [&](const llvm::Instruction& instruction) {
      const std::optional<Location> place = location_of(instruction);
      return place && !llvm::isa<llvm::PHINode>(instruction) && !instruction.isEHPad() &&
             fault.begin <= *place && *place <= fault.end;
    };
    bool is_placed = false;
    for (llvm::Function& function : module) {
      for (llvm::BasicBlock& block : function) {
        const auto first = llvm::find_if(block, is_inside);
        if (first == block.end()) continue;
        llvm::IRBuilder<> builder(&*first);
        emit_check(builder, builder.getInt32(sites.add(Hazard::Undefined, fault.cause, *first)));
        is_placed = true;
      }
    }
    if (!is_placed) unplaced = fault.cause + " (" + fault.begin.text() + ")";
  }
  return unplaced;
}

void check_divisors(llvm::Module& module, const IrRequest& request, SiteMaker& sites) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const std::optional<Location> place =
          instruction.isIntDivRem() ? location_of(instruction) : std::nullopt;
      if (!place || !request.needs_positive_divisor(*place)) continue;
      llvm::IRBuilder<> builder(&instruction);
      const SiteId site = sites.add(Hazard::Undefined, "a negative divisor", instruction);
      emit_check(builder, builder.CreateSelect(builder.CreateIsNeg(instruction.getOperand(1)),
                                               builder.getInt32(site), builder.getInt32(0)));
    }
  }
}

void replace_entry_hooks(llvm::Module& module, Target* target) {
  for (const auto& [name, cause] :
       {std::pair{kUnfitResult,
                  "the result has a wider type, and does not fit that of the operands"},
        {kTwinsDiffer, "the result at `long long` is not that at `long`"},
        {kIsChecked, ""}}) {
    llvm::Function* hook = module.getFunction(name);
    if (hook == nullptr) continue;
    for (llvm::User* user : llvm::make_early_inc_range(hook->users())) {
      auto& call = *llvm::cast<llvm::CallInst>(user);
      llvm::IRBuilder<> builder(&call);
      if (!call.getType()->isVoidTy()) {
        call.replaceAllUsesWith(builder.getInt1(target != nullptr));
      } else if (target != nullptr) {
        emit_check(builder, builder.getInt32(
                                target->sites.add({Hazard::UnfitResult, cause, target->location})));
      }
      call.eraseFromParent();
    }
  }
}

}  // namespace modcheck
