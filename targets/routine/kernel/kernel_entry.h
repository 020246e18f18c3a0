#pragma once

#include <llvm/IR/Module.h>

#include <optional>

#include "targets/kernel/signature.h"

namespace modcheck {

/// True for a function that a GPU's driver launches.
bool is_launched(const llvm::Function& function);

/// What the IR alone shows: each pointer is an array, whose type is left open.
KernelSignature signature_of(const llvm::Function& function);

/// Adds what attributes and metadata say of the launch .
void read_launch_attributes(const llvm::Function& function, KernelSignature& signature);

/// The type of the first number that is stored through a pointer parameter, if that is plain to
/// see.
std::optional<Type> stored_type(const llvm::Function& function);

/// Adds `kEntry`, which takes each of the signature's parameters on its own and calls the kernel.
/// Throws InputError if the two do not match.
llvm::Function& add_kernel_entry(llvm::Function& kernel, const KernelSignature& signature);

/// The entry's type for one parameter.
llvm::Type* parameter_type(llvm::LLVMContext& context, const Parameter& parameter);

/// Declares `kEntry` for this interface.
llvm::Function& declare_kernel_entry(llvm::Module& module, const KernelInterface& interface);

}  // namespace modcheck
