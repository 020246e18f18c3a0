#pragma once

#include <llvm/IR/IRBuilder.h>

#include "targets/run/cpu/native_abi.h"
#include "targets/run/launch.h"

namespace modcheck {

// What a kernel calls in the common form.
/// `i32 (i32 which)`, where `which` is three times a Register, plus the dimension.
constexpr auto kReadRegister = "modcheck.outside.register";
/// `void (i32 site)`, as `kBarrierHook`.
constexpr auto kBarrier = "modcheck.outside.barrier";
/// `i1 (ptr, i64 size, i64 alignment, i32 writes)`, as `kBufferHook`.
constexpr auto kMayAccess = "modcheck.outside.may_access";

/// The address space of the memory that a block shares, and what its bytes hold at first in a
/// native run.
constexpr unsigned kSharedSpace = 3;
constexpr uint8_t kUnsetSharedByte = 0xA5;

llvm::Value* read_register(llvm::IRBuilderBase& builder, Register which, size_t dimension);
void emit_barrier(llvm::IRBuilderBase& builder, uint32_t site);

/// Puts the calls above in place of each platform's own ways to read the launch and to wait at a
/// barrier, and gives dynamic shared memory a size.
void use_common_launch(llvm::Module& module);

/// Notes what the code that is left needs of a launch.
void note_launch_needs(const llvm::Module& module, KernelInterface& interface);

}  // namespace modcheck
