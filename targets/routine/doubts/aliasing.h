#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <string>

#include "targets/routine/doubts/pointer_origins.h"

namespace modcheck {

/// Completes "there is no proof, because ..." if an optimiser may keep apart two accesses that
/// `entry` reaches, though they overlap. In a source, that includes an access outside the part or
/// the lifetime that its pointer is for.
std::optional<std::string> why_aliasing_doubtful(const llvm::Function& entry, bool is_from_clang);

/// The part of that which rests on alias metadata.
std::optional<std::string> why_metadata_doubtful(const llvm::Function& entry,
                                                 const PointerOrigins& origins);

}  // namespace modcheck
