// A gap is a piece of PTX that is not understood. It stays in the module as inline assembly, past
// which nothing is proved, and with which nothing runs on the CPU.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>
#include <string>

namespace modcheck {

/// `what` is a phrase such as "the instruction `vote.all`".
void emit_ptx_gap(llvm::IRBuilderBase& builder, const std::string& what);

/// "WHAT at FILE:LINE is not understood", for the first gap.
std::optional<std::string> first_ptx_gap(const llvm::Function& function);

}  // namespace modcheck
