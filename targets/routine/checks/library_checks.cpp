#include "targets/routine/checks/library_checks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>

#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/checks/poison_rules.h"

namespace modcheck {

namespace {

void check_call(llvm::CallBase& call, SiteMaker& sites) {
  static const llvm::Regex kChecked("^(l{0,2}|imax)(abs|div)$");
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || !kChecked.match(callee->getName())) return;
  const bool divides = callee->getName().ends_with("div");
  const unsigned count = divides ? 2 : 1;
  if (call.arg_size() < count) return;
  // A place for the result may come before the operands.
  llvm::Value* first = call.getArgOperand(call.arg_size() - count);
  llvm::Value* last = call.getArgOperand(call.arg_size() - 1);
  if (!first->getType()->isIntegerTy() || first->getType() != last->getType()) return;
  llvm::IRBuilder<> builder(&call);
  if (divides) {
    builder.Insert(llvm::BinaryOperator::CreateSDiv(first, last));
    return;
  }
  const SiteId site = sites.add(Hazard::Undefined, kAbsoluteOfLowest, call);
  emit_check(builder, builder.CreateSelect(is_lowest(builder, first), builder.getInt32(site),
                                           builder.getInt32(0)));
}

}  // namespace

void add_library_checks(llvm::Module& module, SiteMaker& sites) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) check_call(*call, sites);
    }
  }
}

}  // namespace modcheck
