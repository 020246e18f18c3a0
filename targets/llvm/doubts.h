#pragma once

#include <llvm/IR/Module.h>

#include <optional>
#include <set>
#include <string>

// What a module may mean beyond the instructions that the lifter and the CPU follow. Each reason
// completes "there is no proof, because ...".

namespace modcheck {

/// Throws InputError if the code that `entry` reaches cannot run here as it does on its own target.
void require_portable(const llvm::Function& entry, const llvm::DataLayout& host);

/// Moves what functions' attributes allow onto their instructions, and makes operations call the
/// module's own `fmod` or `floor` where a back end would. Gives a reason if something that `entry`
/// reaches, such as a target or an attribute, is not understood. A wrapper is modcheck's own,
/// around the function that was named.
std::optional<std::string> settle_meaning(llvm::Function& entry, bool is_wrapper);

/// Set if a run of `entry` may depend on more than its operands.
std::optional<std::string> why_stateful(const llvm::Function& entry);

/// Set if another device, library or optimiser may round its floats differently.
std::optional<std::string> why_rounding_varies(const llvm::Module& module);

/// The exact functions of the C library that a module may come to call.
std::set<std::string> exact_functions_used(const llvm::Module& module);

}  // namespace modcheck
