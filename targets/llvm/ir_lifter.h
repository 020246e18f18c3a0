#pragma once

#include "targets/llvm/ir_locations.h"

namespace modcheck {

/// The cause of a site that is not modelled.
constexpr auto kReadsAddress = "reads an address as a number";

/// The formula of a module's entry, once `make_checks_explicit` has run on it. Whatever has no
/// exact meaning here becomes an Unmodelled site.
Formula lift_ir(const llvm::Module& module, Type type, SiteMaker& sites);

}  // namespace modcheck
