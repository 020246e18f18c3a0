#pragma once

#include <llvm/IR/InstrTypes.h>

#include <map>

#include "targets/routine/doubts/pointer_origins.h"

namespace modcheck {

/// Which pointers each part of the variables may hold, as far as the origins are known so far.
class HeldPointers {
 public:
  /// `writers` are all the instructions that may write memory.
  HeldPointers(const PointerOrigins& origins, const std::vector<const llvm::Instruction*>& writers);

  /// The pointers that a load from this address may give. Empty if it may give any.
  std::optional<std::vector<const llvm::Value*>> at(const llvm::Value* address) const;

 private:
  struct Write {
    const llvm::Instruction* instruction;
    std::optional<int64_t> offset;
    std::optional<int64_t> size;
  };

  void note(const llvm::Instruction& writer, const llvm::Value* address,
            std::optional<int64_t> size);
  /// False if the pointer at this distance from the address may be any.
  bool gather(const llvm::Value* address, std::optional<int64_t> distance, int copies,
              std::vector<const llvm::Value*>& pointers) const;

  const PointerOrigins& origins_;
  /// By variable.
  std::map<const llvm::Value*, std::vector<Write>> writes_;
  bool knows_writes_ = true;
};

}  // namespace modcheck
