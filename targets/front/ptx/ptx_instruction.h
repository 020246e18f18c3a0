#pragma once

#include <llvm/IR/IRBuilder.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "targets/routine/executor/limits.h"

namespace modcheck {

struct PtxType {
  llvm::Type* type = nullptr;
  bool is_signed = false;
  /// Two of `type` in one register, as in `f16x2`.
  bool is_pair = false;

  unsigned bits() const { return type->getScalarSizeInBits(); }
};

/// The type of a name such as `s32`.
std::optional<PtxType> ptx_type(llvm::StringRef name, llvm::LLVMContext& context);

/// One instruction on its way into LLVM's, by the PTX ISA. It is understood only if something takes
/// each of its modifiers.
struct PtxInstruction {
  [[noreturn]] static void fail() { throw Unmodelled("uses PTX that is not understood"); }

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
  /// Null if no earlier instruction sets it. One that does replaces it.
  llvm::Value* carry = nullptr;
  /// What `q` gets, where the destination is `p|q`.
  llvm::Value* second_result = nullptr;
};

// Each gives the destination's value, or throws Unmodelled. The first picks among the others.
llvm::Value* compute_ptx(PtxInstruction& instruction);
llvm::Value* compute_integer(PtxInstruction& instruction);
/// Null unless it is `bfe`, `bfi`, `prmt`, `shf` or `lop3`.
llvm::Value* compute_bit_field(PtxInstruction& instruction);
/// Null unless it compares or selects.
llvm::Value* compute_comparison(PtxInstruction& instruction);
llvm::Value* compute_float(PtxInstruction& instruction);
llvm::Value* compute_conversion(PtxInstruction& instruction);

/// 1 in place of a divisor that traps with some dividend. The dividend has no say, since it may be
/// the unspecified result of another division.
llvm::Value* harmless_divisor(llvm::IRBuilderBase& builder, llvm::Value* divisor, bool is_signed);

/// A subnormal becomes a zero of its sign.
llvm::Value* flushed(llvm::IRBuilderBase& builder, llvm::Value* x);

}  // namespace modcheck
