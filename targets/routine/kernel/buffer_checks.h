#pragma once

#include <llvm/IR/IRBuilder.h>

#include "targets/platform.h"
#include "targets/routine/ir_locations.h"

namespace modcheck {

/// Marks a store that may go to a buffer, where poison does its harm.
constexpr auto kStoresInBuffer = "modcheck.stores_in_buffer";

constexpr auto kStrayRead = "a read that is outside its buffer, or misaligned";
constexpr auto kStrayWrite = "a write that is outside the result, or misaligned";
constexpr auto kPartialBarrier = "a barrier that only some threads of a block come to";

/// Stops the run at `site` unless the access is allowed. One of no bytes need only be aligned.
void emit_buffer_check(llvm::IRBuilderBase& builder, llvm::Value* address, llvm::Value* size,
                       llvm::Align alignment, bool writes, SiteId site);

/// Adds a site before each access that may go to one of the entry's buffers, and gives barriers
/// theirs.
void add_buffer_checks(llvm::Module& module, Platform platform, SiteMaker& sites);

/// Adds a site where the member of a struct in a buffer is named, for the struct's own alignment.
/// `overlays` gives that by its size.
void add_overlay_checks(llvm::Module& module, const std::map<uint64_t, uint64_t>& overlays,
                        SiteMaker& sites);

/// Takes the promise that memory never changes, as `__ldg` makes it, off the loads that keep it.
void drop_invariant_loads(llvm::Function& entry);

}  // namespace modcheck
