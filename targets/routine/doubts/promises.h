#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <string>

namespace modcheck {

/// Attributes and metadata promise the optimiser things that no check at run time tests. This
/// completes "there is no proof, because ..." if the function or its instructions may break one.
std::optional<std::string> why_promise_doubtful(const llvm::Function& function);

}  // namespace modcheck
