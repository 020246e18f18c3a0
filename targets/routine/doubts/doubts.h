#pragma once

#include <llvm/IR/Module.h>

#include <optional>
#include <string>

namespace modcheck {

/// Moves what functions' attributes allow onto their instructions, and makes operations call the
/// module's own `fmod` or `floor` where a back end would. If something that `entry` reaches, such
/// as a target or an attribute, is not understood, it completes "there is no proof, because ...". A
/// wrapper is modcheck's own, around the function that was named.
std::optional<std::string> settle_meaning(llvm::Function& entry, bool is_wrapper);

}  // namespace modcheck
