#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <string>

namespace modcheck {

/// For code with paths that the lifter gave up on: set if it might have found a doubt there, which
/// no run would show.
std::optional<std::string> why_unfollowed_doubtful(llvm::Function& entry, bool checks_types);

}  // namespace modcheck
