#pragma once

#include <llvm/IR/IRBuilder.h>

namespace modcheck {

struct PoisonRule {
  /// One bit for each lane of the result.
  llvm::Value* holds = nullptr;
  const char* cause = nullptr;
};

/// When an instruction makes poison out of operands that are not, as the LLVM Language Reference
/// lists it. The builder must stand after the instruction, whose flags the caller then drops.
std::vector<PoisonRule> poison_rules(llvm::IRBuilderBase& builder, llvm::Instruction& instruction);

/// When `range` and `nofpclass` make an argument or a result poison.
std::vector<PoisonRule> attribute_rules(llvm::IRBuilderBase& builder, llvm::Value* value,
                                        llvm::AttributeSet attributes);

/// True where a signed value is the lowest of its type.
llvm::Value* is_lowest(llvm::IRBuilderBase& builder, llvm::Value* value);

}  // namespace modcheck
