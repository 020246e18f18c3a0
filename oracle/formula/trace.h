#pragma once

#include <span>
#include <string>

#include "oracle/formula/formula.h"

namespace modcheck {

struct TraceStep {
  /// Such as `t1 = srem a, b`.
  std::string step;
  std::string value;
};

/// The steps that lead to a formula's first output at one pair, without the arms of a choice that
/// are not taken. Integers read as signed unless `type` is unsigned.
std::vector<TraceStep> trace(const Formula& formula, Type type, Pair pair);

}  // namespace modcheck
