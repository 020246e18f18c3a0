#pragma once

#include "oracle/site.h"
#include "targets/run/runner.h"

namespace modcheck {

/// Runs a target's formula. A pair whose result depends on bits that the platform leaves open stops
/// at `open_bits_site`.
std::unique_ptr<Runner> open_formula(const Formula& formula, Type type, SiteId open_bits_site);

}  // namespace modcheck
