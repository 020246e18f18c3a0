#pragma once

#include <llvm/IR/IRBuilder.h>

#include <functional>
#include <string>
#include <vector>

#include "targets/routine/executor/limits.h"

namespace modcheck {

struct PtxType {
  llvm::Type* type = nullptr;
  bool is_signed = false;

  unsigned bits() const { return type->getScalarSizeInBits(); }
};

/// One instruction on its way into LLVM's, by the PTX ISA. It is understood only if something takes
/// each of its modifiers.
struct PtxInstruction {
  [[noreturn]] static void fail() { throw Unmodelled("uses inline PTX"); }

  bool take(std::string_view modifier) { return std::erase(modifiers, modifier) > 0; }
  bool is(std::string_view name, size_t count) const { return op == name && source_count == count; }
  /// Registers hold bits, and each instruction says how to read them.
  llvm::Value* source(size_t i) const { return source_as(i, types.back().type); }

  llvm::IRBuilderBase& builder;
  std::string op;
  std::vector<std::string> modifiers;
  /// The destination's comes first, where there are two.
  std::vector<PtxType> types;
  size_t source_count = 0;
  std::function<llvm::Value*(size_t, llvm::Type*)> source_as;
  /// Null until an instruction of the same block sets it.
  llvm::Value*& carry;
};

// Each gives the destination's value, or throws Unmodelled.
llvm::Value* compute_integer(PtxInstruction& instruction);
llvm::Value* compute_float(PtxInstruction& instruction);
llvm::Value* compute_conversion(PtxInstruction& instruction);

/// A subnormal becomes a zero of its sign.
llvm::Value* flushed(llvm::IRBuilderBase& builder, llvm::Value* x);

}  // namespace modcheck
