#include "targets/routine/ir_reach.h"

#include <fmt/format.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>

namespace modcheck {

using llvm::dyn_cast;
using llvm::Instruction;

llvm::SetVector<const llvm::Constant*> reached_from(const llvm::Function& entry) {
  llvm::SetVector<const llvm::Constant*> reached;
  const auto add_operands = [&](const llvm::User& user) {
    for (const llvm::Value* operand : user.operand_values()) {
      if (llvm::isa_and_nonnull<llvm::Constant>(operand) && !llvm::isa<llvm::ConstantData>(operand))
        reached.insert(llvm::cast<llvm::Constant>(operand));
    }
  };
  reached.insert(&entry);
  for (size_t i = 0; i < reached.size(); ++i) {
    if (const auto* function = dyn_cast<llvm::Function>(reached[i])) {
      llvm::for_each(llvm::instructions(*function), add_operands);
    } else {
      add_operands(*reached[i]);
    }
  }
  return reached;
}

std::vector<llvm::Function*> definitions_reached_from(const llvm::Function& entry) {
  std::vector<llvm::Function*> functions;
  for (const llvm::Constant* constant : reached_from(entry)) {
    const auto* function = dyn_cast<llvm::Function>(constant);
    if (function != nullptr && !function->isDeclaration())
      functions.push_back(const_cast<llvm::Function*>(function));
  }
  return functions;
}

std::string exact_function_of(const Instruction& instruction) {
  static const llvm::Regex kExact(
      "^(fmod|remainder|fma|floor|ceil|trunc|round|roundeven|rint|nearbyint|fmin|fmax|fabs|"
      "copysign)f?$");
  const llvm::Type* type = instruction.getType()->getScalarType();
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (!type->isFloatingPointTy()) return {};
  const char* suffix = type->isDoubleTy() ? "" : "f";
  std::string name =
      instruction.getOpcode() == Instruction::FRem ? fmt::format("fmod{}", suffix) : "";
  if (callee != nullptr && callee->isDeclaration()) name = callee->getName();
  if (callee != nullptr && callee->getIntrinsicID() != llvm::Intrinsic::not_intrinsic) {
    name = llvm::Intrinsic::getBaseName(callee->getIntrinsicID()).drop_front(5);
    name = (name == "minnum" ? "fmin" : name == "maxnum" ? "fmax" : name) + suffix;
  }
  return kExact.match(name) ? name : "";
}

std::set<std::string> exact_functions_used(const llvm::Module& module) {
  std::set<std::string> names;
  for (const llvm::Function& function : module) {
    for (const Instruction& instruction : llvm::instructions(function))
      names.insert(exact_function_of(instruction));
  }
  names.erase("");
  return names;
}

}  // namespace modcheck
