#pragma once

#include "oracle/formula/terms.h"
#include "oracle/site.h"

namespace modcheck {

/// Bounds on a lifter's work. Code past them is left unmodelled.
constexpr int kMaxBlockVisits = 300;
constexpr int kMaxCallDepth = 64;
constexpr size_t kMaxLiftingSteps = 400'000;
constexpr size_t kMaxLiftedNodes = 200'000;

/// Thrown where a lifter meets something that it has no exact meaning for. `what` completes the
/// sentence "No proof, because the code ...".
struct Unmodelled : std::runtime_error {
  using std::runtime_error::runtime_error;
};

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
