#pragma once

#include <map>

#include "targets/front/spirv/spirv_values.h"

namespace modcheck {

/// The variables of an invocation and of its workgroup. Members throw Unmodelled.
class SpirvVariables {
 public:
  SpirvVariables(SpirvCode& code, SpirvValues& values)
      : code_(code), ir_(code.ir), values_(values) {}

  bool contains(SpirvId variable) const {
    return slots_.contains(variable) || shared_.contains(variable);
  }
  /// An invocation's own variable, which is kept in registers.
  void declare(SpirvId variable, const SpirvValue& value);
  void declare_shared(SpirvId variable);
  void forget(SpirvId variable) { slots_.erase(variable); }
  /// The poison of a pointer's indices, or of one that is out of bounds. It ends the run.
  llvm::Value* check_indices(const SpirvValue& pointer, const SpirvInstruction& access);
  SpirvValue load(const SpirvValue& pointer, const SpirvInstruction& access);
  void store(const SpirvValue& pointer, const SpirvValue& value, const SpirvInstruction& access);

 private:
  /// The number of the first scalar that a pointer points to, and the values that it can have.
  struct Place {
    llvm::Value* offset = nullptr;
    std::vector<size_t> choices;
  };
  Place locate(const SpirvValue& pointer);
  /// Where a scalar of a shared variable and its poison lie.
  SpirvScalar cell_of(SpirvId variable, llvm::Value* offset, size_t scalar);
  SpirvScalar read(const SpirvScalar& cell, llvm::Type* type);
  void write(const SpirvScalar& cell, const SpirvScalar& value);

  SpirvCode& code_;
  llvm::IRBuilderBase& ir_;
  SpirvValues& values_;
  /// For each scalar, the addresses of its bits and of its poison.
  std::map<SpirvId, std::vector<SpirvScalar>> slots_;
  std::map<SpirvId, llvm::GlobalVariable*> shared_;
};

}  // namespace modcheck
