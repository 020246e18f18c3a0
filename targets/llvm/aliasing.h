#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <string>

namespace modcheck {

/// Completes "there is no proof, because ..." if an optimiser may keep apart two accesses that
/// `entry` reaches, though they overlap. In a source, that includes an access outside the part or
/// the lifetime that its pointer is for.
std::optional<std::string> why_aliasing_doubtful(const llvm::Function& entry, bool is_from_clang);

/// The same for a source's types, where the lifter cannot follow every path and so tell more.
std::optional<std::string> why_types_doubtful(const llvm::Function& entry);

}  // namespace modcheck
