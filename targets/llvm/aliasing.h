#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <string>

namespace modcheck {

/// Completes "there is no proof, because ..." if an optimiser may keep apart two accesses that
/// `entry` reaches, though they overlap. In a source, that includes an access outside the part or
/// the lifetime that its pointer is for.
std::optional<std::string> why_aliasing_doubtful(const llvm::Function& entry, bool is_from_clang);

/// For code with paths that the lifter gave up on: set if it might have found a doubt there, which
/// no run would show.
std::optional<std::string> why_unfollowed_doubtful(llvm::Function& entry, bool checks_types);

}  // namespace modcheck
