#pragma once

#include "oracle/formula/terms.h"
#include "oracle/site.h"
#include "targets/routine/executor/limits.h"

namespace modcheck {



/// The sites that a run can reach, in the order in which it would.
class HazardLog {
 public:
  explicit HazardLog(Builder& builder) : builder_(builder) {}

  /// `site` holds a SiteId, or 0 where nothing happens.
  void add(Term reached, Term site) {
    const Term condition = reached & ~eq(site, 0);
    if (condition.is(0)) return;
    if (site.node().op == Op::Select && (site.operand(1).is(0) || site.operand(2).is(0))) {
      site = site.operand(site.operand(1).is(0) ? 2 : 1);
    }
    entries_.emplace_back(condition, site);
  }

  void add(Term reached, SiteId site) { add(reached, builder_.constant(kSiteWidth, site)); }

  /// Each condition, with its site.
  const std::vector<std::pair<Term, Term>>& entries() const { return entries_; }

  /// The first site that is reached, or 0.
  Term first() const {
    Term site = builder_.constant(kSiteWidth, 0);
    for (size_t i = entries_.size(); i-- > 0;) {
      site = select(entries_[i].first, entries_[i].second, site);
    }
    return site;
  }

 private:
  Builder& builder_;
  std::vector<std::pair<Term, Term>> entries_;
};

}  // namespace modcheck
