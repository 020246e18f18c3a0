#pragma once

#include "targets/routine/ir_locations.h"

namespace modcheck {

/// The cause of a site that is not modelled.
constexpr auto kReadsAddress = "reads an address as a number";

struct LiftedIr {
  Formula formula;
  /// Completes "the code ..." if the formula has a site that no run would show.
  std::string doubt;
};

/// The formula of a module's entry, once `make_checks_explicit` has run on it. Whatever has no
/// exact meaning here becomes an Unmodelled site, as does a breach of `!tbaa` under `checks_types`.
LiftedIr lift_ir(const llvm::Module& module, Type type, SiteMaker& sites, bool checks_types);

}  // namespace modcheck
