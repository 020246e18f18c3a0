#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

#include <set>
#include <string>
#include <vector>

namespace modcheck {

/// The functions, globals and constants that `entry` can come to use.
llvm::SetVector<const llvm::Constant*> reached_from(const llvm::Function& entry);
std::vector<llvm::Function*> definitions_reached_from(const llvm::Function& entry);

/// The exact function of the C library that a back end may call for this instruction, if any.
std::string exact_function_of(const llvm::Instruction& instruction);
std::set<std::string> exact_functions_used(const llvm::Module& module);

}  // namespace modcheck
