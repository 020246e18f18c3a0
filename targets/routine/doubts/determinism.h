#pragma once

#include <llvm/IR/Module.h>

#include <optional>
#include <string>

namespace modcheck {

// Why one run of a pair may not show all that the code can do with that pair.

/// Set if a run of `entry` may depend on more than its operands.
std::optional<std::string> why_stateful(const llvm::Function& entry);

bool compares_addresses(const llvm::Instruction& instruction);
/// True if the code can tell where its objects lie.
bool observes_addresses(const llvm::Function& entry);

/// Set if another device, library or optimiser may round its floats differently.
std::optional<std::string> why_rounding_varies(const llvm::Module& module);

}  // namespace modcheck
