#pragma once

#include <llvm/IR/IRBuilder.h>

namespace modcheck {

/// Follows poison through memory, where storing it does no harm. A few slots hold the places that
/// have it now. If they run out, the store counts as the harm.
class StoredPoison {
 public:
  /// It emits at the builder's position.
  explicit StoredPoison(llvm::IRBuilderBase& builder) : builder_(builder) {}

  /// Empties the slots, at the start of a run.
  void reset();
  void store(llvm::Value* address, llvm::Type* type, llvm::Value* shadow);
  /// The shadow of the value that a load gives.
  llvm::Value* load(llvm::Value* address, llvm::Type* type);

  // For runs of bytes, with one site for all.
  void mark(llvm::Value* address, llvm::Value* size, llvm::Value* site);
  llvm::Value* site_in(llvm::Value* address, llvm::Value* size);

 private:
  struct Slot {
    llvm::Value* begin;
    llvm::Value* end;
    llvm::Value* site;
  };
  Slot places(int index);
  Slot contents(int index);
  /// The address and size of each lane of a vector, or else of the whole value.
  std::vector<std::pair<llvm::Value*, llvm::Value*>> parts(llvm::Value* address, llvm::Type* type);

  llvm::IRBuilderBase& builder_;
};

}  // namespace modcheck
