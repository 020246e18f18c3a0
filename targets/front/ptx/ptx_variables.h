// What PTX's declarations and literals are in LLVM IR.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "targets/front/ptx/ptx_syntax.h"

namespace modcheck {

/// NVPTX's numbers. A global address is also the generic one, so it needs no number of its own.
enum PtxAddressSpace : uint8_t {
  kPtxGeneric = 0,
  kPtxGlobal = 1,
  kPtxShared = 3,
  kPtxConstant = 4,
  kPtxLocal = 5,
};

/// What a name stands for.
struct PtxSymbol {
  /// Null if its declaration is not understood. A register is an alloca of an integer.
  llvm::Value* address = nullptr;
  std::string space;
  uint64_t size = 0;
  bool is_read_only = false;
};

/// In bytes. Empty if the declaration is not understood.
std::optional<uint64_t> ptx_size(const PtxVariable& variable, llvm::LLVMContext& context);
llvm::Align ptx_alignment(const PtxVariable& variable, llvm::LLVMContext& context);

/// Makes an alloca in the entry block of `function`, or a global in its module.
PtxSymbol make_ptx_variable(const PtxVariable& variable, llvm::Function& function);

/// Throws Unmodelled unless the operand is a number that `type` can take.
llvm::Constant* ptx_literal(const PtxOperand& number, llvm::Type* type);

/// Bits that nothing has set: any value, but the same at each use.
llvm::Value* unset_bits(llvm::IRBuilderBase& builder, llvm::Type* type);

}  // namespace modcheck
