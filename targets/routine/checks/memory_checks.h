#pragma once

#include <llvm/IR/Module.h>

#include <string_view>

#include "targets/routine/ir_locations.h"

namespace modcheck {

/// `i1 in_object(ptr base, ptr address, i64 size, i64 alignment)`: false if the access is known to
/// be misaligned in or to lie outside the object that `base` points into, or that object's life has
/// ended.
constexpr auto kInObjectFunction = "modcheck_in_object";
constexpr auto kStrayAccess =
    "an access that is misaligned, outside an object, or after its lifetime";
/// Marks the user's comparisons of addresses, which may depend on where the objects lie.
constexpr auto kComparesAddresses = "modcheck.compares_addresses";

/// Adds a site before each access through a pointer. In Clang's own output, a variable that is used
/// by name is in scope.
void add_memory_checks(llvm::Module& module, bool is_from_clang, SiteMaker& sites);

/// For the native monitor: keeps a table of the live variables, from which `object_table_source`
/// answers. Where it is not `needed`, every check passes. Returns whether that source must be
/// linked.
bool track_objects(llvm::Module& module, bool needed);
std::string_view object_table_source();

}  // namespace modcheck
