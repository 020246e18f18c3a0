#pragma once

#include <llvm/IR/Module.h>

namespace modcheck {

/// True if the module is compiled to flush subnormal singles, as `--use_fast_math` has it.
bool flushes_singles(const llvm::Module& module);

/// Makes a failed assertion of device code one of the C library.
void use_c_assertions(llvm::Module& module);

/// Turns the calls of a device's runtime, and those of its library that C also has, into what the
/// CPU has. This comes before a library is linked, since a proof cannot follow that one's `fmod`.
void use_c_library(llvm::Module& module);

/// Readies NVIDIA's libdevice for linking, as nvcc would.
void configure_libdevice(llvm::Module& library, bool flushes);

/// Makes the instructions of a module for a GPU do on the CPU what they do there, as far as they
/// can.
void imitate_device(llvm::Module& module);

/// NVPTX has no remainder of floats, and its back end puts an inexact formula in its place.
void expand_float_remainders(llvm::Module& module);

}  // namespace modcheck
