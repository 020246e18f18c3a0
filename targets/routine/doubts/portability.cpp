#include "targets/routine/doubts/portability.h"

#include <fmt/format.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include "oracle/errors.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/ir_reach.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Triple;

bool has_same_layout(llvm::Type* type, const llvm::DataLayout& own, const llvm::DataLayout& host) {
  if (!type->isSized() || type->isScalableTy()) return true;
  if (auto* record = dyn_cast<llvm::StructType>(type)) {
    if (own.getStructLayout(record)->getMemberOffsets() !=
        host.getStructLayout(record)->getMemberOffsets())
      return false;
  }
  return own.getTypeAllocSize(type) == host.getTypeAllocSize(type) &&
         llvm::all_of(type->subtypes(),
                      [&](llvm::Type* part) { return has_same_layout(part, own, host); });
}

bool is_portable(const llvm::User& user, const llvm::DataLayout& own,
                 const llvm::DataLayout& host) {
  // A lone pointer is only ever read as one, whatever its size.
  const auto fits = [&](llvm::Type* type) {
    return type->isPointerTy() || has_same_layout(type, own, host);
  };
  const auto is_narrow = [&](llvm::Type* pointer) {
    return own.getIndexTypeSizeInBits(pointer) != host.getIndexSizeInBits(0);
  };
  if (const auto* element = dyn_cast<llvm::GEPOperator>(&user)) {
    const auto is_cut = [&](const llvm::Use& index) {
      return !llvm::isa<llvm::ConstantInt>(index) &&
             index->getType()->getScalarSizeInBits() >
                 own.getIndexTypeSizeInBits(element->getType());
    };
    return has_same_layout(element->getSourceElementType(), own, host) &&
           llvm::none_of(element->indices(), is_cut);
  }
  if (const auto* variable = dyn_cast<llvm::AllocaInst>(&user))
    return fits(variable->getAllocatedType());
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(&user))
    return fits(global->getValueType());
  if (llvm::isa<llvm::LoadInst>(user)) return fits(user.getType());
  if (llvm::isa<llvm::StoreInst>(user)) return fits(user.getOperand(0)->getType());
  if (llvm::isa<llvm::PtrToIntOperator>(user)) return !is_narrow(user.getOperand(0)->getType());
  return llvm::Operator::getOpcode(&user) != Instruction::IntToPtr || !is_narrow(user.getType());
}

}  // namespace

void require_portable(const llvm::Function& entry, const llvm::DataLayout& host) {
  const llvm::Module& module = *entry.getParent();
  const Triple triple(module.getTargetTriple());
  if (module.getDataLayout().isBigEndian() ||
      (triple.getArch() != Triple::UnknownArch && !triple.isLittleEndian()))
    throw InputError(
        "big-endian code cannot be run or lifted here: build it for a little-endian target");
  // Without a layout, a back end takes its target's.
  const char* usual = triple.getArch() == Triple::x86 ? "e-p:32:32-f64:32:64" : "e-p:32:32-i64:64";
  const llvm::DataLayout own = !module.getDataLayoutStr().empty() ? module.getDataLayout()
                               : triple.isArch32Bit()             ? llvm::DataLayout(usual)
                                                                  : host;
  const auto require = [&](const llvm::User& user) {
    if (is_portable(user, own, host)) return;
    throw InputError(fmt::format(
        "the data layout of this code's target differs from this machine's, so it cannot be run or "
        "lifted here: build it for a 64-bit target. The layout matters to\n{}",
        printed(user).substr(0, 200)));
  };
  for (const llvm::Constant* constant : reached_from(entry)) {
    require(*constant);
    if (const auto* function = dyn_cast<llvm::Function>(constant))
      llvm::for_each(llvm::instructions(*function), require);
  }
}

}  // namespace modcheck
