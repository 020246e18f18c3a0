#include "targets/routine/doubts/held_pointers.h"

#include <llvm/IR/IntrinsicInst.h>

#include "targets/routine/doubts/accesses.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using Offset = std::optional<int64_t>;

constexpr int kMostCopies = 6;
constexpr int64_t kPointerBytes = 8;

/// Empty for a number so large that a sum with it might overflow.
Offset modest(Offset offset) {
  return offset && *offset > INT32_MIN && *offset < INT32_MAX ? offset : std::nullopt;
}

Offset size_of(const llvm::MemoryLocation& place) {
  return place.Size.hasValue() && !place.Size.isScalable()
             ? modest(place.Size.getValue().getFixedValue())
             : std::nullopt;
}

}  // namespace

HeldPointers::HeldPointers(const PointerOrigins& origins,
                           const std::vector<const llvm::Instruction*>& writers)
    : origins_(origins) {
  const auto may_be_variable = [](const Origin& origin) {
    return origin.object == nullptr || is_local(origin.object);
  };
  for (const llvm::Instruction* writer : writers) {
    if (const auto place = llvm::MemoryLocation::getOrNone(writer)) {
      note(*writer, place->Ptr, size_of(*place));
    } else if (const auto* copy = dyn_cast<llvm::MemTransferInst>(writer)) {
      note(*writer, copy->getRawDest(), size_of(llvm::MemoryLocation::getForDest(copy)));
    } else if (!llvm::isa<llvm::MemSetInst>(writer) && !writer->isLifetimeStartOrEnd()) {
      for (const llvm::Value* operand : writer->operand_values()) {
        if (llvm::isa<llvm::Function>(operand)) continue;
        if (operand->getType()->isAggregateType() ||
            (operand->getType()->isPtrOrPtrVectorTy() &&
             llvm::any_of(origins.of(operand), may_be_variable)))
          knows_writes_ = false;
      }
    }
  }
}

void HeldPointers::note(const llvm::Instruction& writer, const llvm::Value* address, Offset size) {
  for (const Origin& origin : origins_.of(address)) {
    knows_writes_ &= origin.object != nullptr;
    writes_[origin.object].push_back({&writer, modest(origin.offset), size});
  }
}

std::optional<std::vector<const llvm::Value*>> HeldPointers::at(const llvm::Value* address) const {
  std::vector<const llvm::Value*> pointers;
  if (!knows_writes_ || !gather(address, 0, 0, pointers)) return std::nullopt;
  return pointers;
}

bool HeldPointers::gather(const llvm::Value* address, Offset distance, int copies,
                          std::vector<const llvm::Value*>& pointers) const {
  if (address == nullptr || copies > kMostCopies) return false;
  for (const Origin& origin : origins_.of(address)) {
    // A load stands for a pointer of which nothing is known yet.
    if (llvm::isa_and_nonnull<llvm::LoadInst>(origin.object)) continue;
    if (!is_local(origin.object)) return false;
    const Offset offset =
        modest(origin.offset) && distance ? modest(*origin.offset + *distance) : std::nullopt;
    if (const auto* argument = dyn_cast<llvm::Argument>(origin.object)) {
      for (const llvm::Value* original : origins_.operands_for(*argument)) {
        if (!gather(original, offset, copies + 1, pointers)) return false;
      }
    }
    const auto writes = writes_.find(origin.object);
    if (writes == writes_.end()) continue;
    for (const Write& write : writes->second) {
      const Offset into = offset && write.offset ? Offset(*offset - *write.offset) : std::nullopt;
      if (into && (*into <= -kPointerBytes || (write.size && *into >= *write.size))) continue;
      const auto* store = dyn_cast<llvm::StoreInst>(write.instruction);
      const auto* copy = dyn_cast<llvm::MemTransferInst>(write.instruction);
      if (store != nullptr && store->getValueOperand()->getType()->isPointerTy()) {
        pointers.push_back(store->getValueOperand());
      } else if (copy == nullptr || !gather(copy->getRawSource(), into, copies + 1, pointers)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace modcheck
