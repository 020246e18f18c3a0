#pragma once

#include "fuzz/check/result.h"
#include "targets/front_ends.h"

namespace modcheck {

inline std::vector<NamedValue> tool_versions() {
  return {{"modcheck", MODCHECK_VERSION}, {"llvm", llvm_version()}, {"z3", Solver::version()}};
}

}  // namespace modcheck
