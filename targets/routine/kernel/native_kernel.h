#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace modcheck {

/// Makes the calls of the common form into those of the native hooks.
void use_native_launch(llvm::Module& module);

/// Adds a NativeThread of this name around a kernel's entry.
void add_native_thread(llvm::Function& entry, const std::string& name);

}  // namespace modcheck
