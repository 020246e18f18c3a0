#pragma once

#include <llvm/IR/Function.h>

#include "targets/front/ptx/ptx_syntax.h"

namespace modcheck {

/// PTX gives a pointer the type of a 64-bit number, and a struct that of an array of bytes. `draft`
/// takes them so, each array by its address. This replaces it by a kernel whose pointers are those
/// that reach an address, and whose structs have the members that it loads.
llvm::Function& type_ptx_parameters(llvm::Function& draft, const PtxFunction& kernel);

}  // namespace modcheck
