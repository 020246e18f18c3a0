#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <map>

#include "targets/front/ptx/ptx_passes.h"

namespace modcheck {

namespace {

using llvm::Instruction;
using llvm::Value;

struct LocalAccess {
  Instruction* instruction = nullptr;
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// Empty unless each use is an aligned access to a constant place inside the variable.
std::vector<LocalAccess> constant_accesses(llvm::AllocaInst& variable) {
  const llvm::DataLayout& layout = variable.getModule()->getDataLayout();
  const uint64_t room = layout.getTypeAllocSize(variable.getAllocatedType());
  std::vector<LocalAccess> accesses;
  for (std::vector<std::pair<Value*, uint64_t>> pending{{&variable, 0}}; !pending.empty();) {
    const auto [pointer, offset] = pending.back();
    pending.pop_back();
    for (llvm::User* user : pointer->users()) {
      if (llvm::isa<llvm::AddrSpaceCastInst>(user)) {
        pending.emplace_back(user, offset);
      } else if (const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
        llvm::APInt bytes(layout.getIndexTypeSizeInBits(step->getType()), 0);
        if (!step->accumulateConstantOffset(layout, bytes)) return {};
        pending.emplace_back(user, offset + bytes.getSExtValue());
      } else if (llvm::getLoadStorePointerOperand(user) == pointer) {
        const uint64_t size = layout.getTypeStoreSize(llvm::getLoadStoreType(user));
        if (offset > room || size > room - offset ||
            llvm::commonAlignment(variable.getAlign(), offset) <
                llvm::getLoadStoreAlignment(user) ||
            llvm::getLoadStoreType(user)->getScalarSizeInBits() != 8 * size)
          return {};
        accesses.push_back({llvm::cast<Instruction>(user), offset, size});
      } else {
        return {};
      }
    }
  }
  return accesses;
}

/// Each piece lies between two neighbouring ends of accesses.
void split_local(llvm::AllocaInst& variable, const std::vector<LocalAccess>& accesses) {
  std::map<uint64_t, llvm::AllocaInst*> pieces;
  for (const LocalAccess& access : accesses)
    pieces.insert({{access.offset, nullptr}, {access.offset + access.size, nullptr}});
  for (const auto& [instruction, offset, size] : accesses) {
    llvm::IRBuilder<> builder(instruction);
    llvm::Type* whole_type = builder.getIntNTy(8 * size);
    auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction);
    Value* whole =
        store != nullptr ? builder.CreateBitCast(store->getValueOperand(), whole_type) : nullptr;
    for (auto piece = pieces.find(offset); piece->first < offset + size; ++piece) {
      llvm::Type* type = builder.getIntNTy(8 * (std::next(piece)->first - piece->first));
      if (piece->second == nullptr) piece->second = llvm::IRBuilder<>(&variable).CreateAlloca(type);
      const uint64_t low = 8 * (piece->first - offset);
      if (store != nullptr) {
        builder.CreateStore(
            builder.CreateTrunc(low == 0 ? whole : builder.CreateLShr(whole, low), type),
            piece->second);
      } else {
        Value* part = builder.CreateZExt(builder.CreateLoad(type, piece->second), whole_type);
        whole = low == 0 ? part : builder.CreateOr(whole, builder.CreateShl(part, low));
      }
    }
    if (store == nullptr)
      instruction->replaceAllUsesWith(builder.CreateBitCast(whole, instruction->getType()));
    instruction->eraseFromParent();
  }
}

}  // namespace

bool split_ptx_locals(llvm::Function& function) {
  std::vector<llvm::AllocaInst*> variables;
  for (Instruction& instruction : function.getEntryBlock()) {
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      variables.push_back(variable);
  }
  bool has_changed = false;
  for (llvm::AllocaInst* variable : variables) {
    const std::vector<LocalAccess> accesses = constant_accesses(*variable);
    split_local(*variable, accesses);
    has_changed = has_changed || !accesses.empty();
  }
  return has_changed;
}

}  // namespace modcheck
