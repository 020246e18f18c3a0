#pragma once

#include <ranges>
#include <span>

#include "oracle/formula/terms.h"
#include "oracle/site.h"

namespace modcheck {

/// A check that a run can come to.
struct Check {
  /// The way to the check, and what the check is given: a SiteId, or 0 where nothing happens.
  Term reached;
  Term site;
  /// As `Outside::stage`.
  size_t stage = 0;
};

/// The first of these sites that is reached, or 0.
inline Term first_site(Builder& builder, std::span<const Check> checks) {
  Term first = builder.constant(kSiteWidth, 0);
  for (auto [reached, site, stage] : checks | std::views::reverse) {
    const Term condition = reached & ~eq(site, 0);
    if (site.node().op == Op::Select && (site.operand(1).is(0) || site.operand(2).is(0)))
      site = site.operand(site.operand(1).is(0) ? 2 : 1);
    first = select(condition, site, first);
  }
  return first;
}

}  // namespace modcheck
