#include "targets/routine/doubts/accesses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "targets/routine/ir_module.h"
#include "targets/routine/ir_reach.h"

namespace modcheck {

namespace {

using llvm::dyn_cast_or_null;
using llvm::MemoryLocation;

bool is_anywhere(const Origin& origin) {
  const auto* argument = dyn_cast_or_null<llvm::Argument>(origin.object);
  return origin.object == nullptr ||
         (argument != nullptr && !is_local(argument) && argument->getParent()->getName() != kEntry);
}

bool precedes(const Origin& low, llvm::LocationSize size, const Origin& high) {
  return low.offset && high.offset && size.hasValue() && !size.isScalable() &&
         std::cmp_greater_equal(*high.offset - *low.offset, size.getValue().getFixedValue());
}

}  // namespace

bool is_local(const llvm::Value* object) {
  const auto* argument = dyn_cast_or_null<llvm::Argument>(object);
  return llvm::isa_and_nonnull<llvm::AllocaInst>(object) ||
         (argument != nullptr && argument->hasByValAttr());
}

bool is_constant(const llvm::Value* object) {
  const auto* global = dyn_cast_or_null<llvm::GlobalVariable>(object);
  return global != nullptr && global->isConstant();
}

bool is_large_variable(const llvm::Instruction& instruction) {
  constexpr uint64_t kLargest = 1 << 16;
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
  const auto size =
      variable != nullptr ? variable->getAllocationSize(instruction.getDataLayout()) : std::nullopt;
  return size && size->getKnownMinValue() > kLargest;
}

bool Access::may_overlap(const Access& other) const {
  return llvm::any_of(origins, [&](const Origin& mine) {
    return llvm::any_of(other.origins, [&](const Origin& theirs) {
      if (is_anywhere(mine) || is_anywhere(theirs))
        return !is_plain_variable(mine.object) && !is_plain_variable(theirs.object);
      return mine.object == theirs.object && !precedes(mine, place.Size, theirs) &&
             !precedes(theirs, other.place.Size, mine);
    });
  });
}

AliasMetadata::AliasMetadata(const llvm::Module& module)
    : functions_(llvm::Triple(module.getTargetTriple())) {
  results_.addAAResult(by_type_);
  results_.addAAResult(by_scope_);
}

std::vector<Access> accesses_reached_from(const llvm::Function& function,
                                          const PointerOrigins& origins) {
  std::vector<Access> accesses;
  const auto add = [&](const MemoryLocation& place, bool writes) {
    accesses.push_back({place, writes, origins.of(place.Ptr)});
  };
  for (const llvm::Function* reached : definitions_reached_from(function)) {
    for (const llvm::Instruction& instruction : llvm::instructions(*reached)) {
      if (const auto place = MemoryLocation::getOrNone(&instruction))
        add(*place, !llvm::isa<llvm::LoadInst>(instruction));
      if (const auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
        add(MemoryLocation::getForDest(fill), true);
      if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction))
        add(MemoryLocation::getForSource(copy), false);
    }
  }
  return accesses;
}

}  // namespace modcheck
