#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <string>

namespace modcheck {

// Attributes and metadata promise the optimiser things that no check at run time tests. Each of
// these completes "there is no proof, because ..." if the code may break one.

/// For the function's attributes, and the metadata of its instructions.
std::optional<std::string> why_promise_doubtful(const llvm::Function& function);

/// For metadata that keeps apart two accesses that `entry` reaches.
std::optional<std::string> why_aliasing_doubtful(const llvm::Function& entry);

}  // namespace modcheck
