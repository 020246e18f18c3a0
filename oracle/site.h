#pragma once

#include <string>
#include <vector>

#include "oracle/contract.h"
#include "oracle/formula/formula.h"

namespace modcheck {

struct Location {
  std::string file;
  /// Counted from 1; 0 where unknown.
  int line = 0;
  int column = 0;

  /// `file:line:column`, as far as known.
  std::string text() const;
  auto operator<=>(const Location&) const = default;
};

/// What happens when a run reaches a site.
enum class Hazard : uint8_t {
  Undefined,
  /// The platform promises not to trap, but gives no particular value.
  Unspecified,
  /// The code ends the process on purpose, as a failed assertion does.
  Abort,
  /// The formula does not describe what happens next.
  Unmodelled,
  /// The run gives a result that cannot be right, such as one that the operands' type cannot hold.
  UnfitResult,
};

struct Site {
  Hazard hazard = Hazard::Undefined;
  std::string cause;
  Location location;

  auto operator<=>(const Site&) const = default;
};

/// The kind of finding that reaching a modelled site makes.
constexpr Kind kind_of(Hazard hazard) {
  if (hazard == Hazard::UnfitResult) return Kind::WrongValue;
  return hazard == Hazard::Abort ? Kind::Crash : Kind::Undefined;
}

/// True if the run still ends with some value, which is all that `no-crash` asks.
constexpr bool gives_a_value(Hazard hazard) {
  return hazard == Hazard::Unspecified || hazard == Hazard::UnfitResult;
}

/// Sites are numbered from 1, so that 0 can mean none.
using SiteId = uint32_t;
constexpr int kSiteWidth = 32;

struct SiteTable {
  /// An equal site keeps its number.
  SiteId add(Site site);
  const Site& operator[](SiteId id) const { return sites.at(id - 1); }
  SiteId last() const { return sites.size(); }

  std::vector<Site> sites;
};

/// A target's formula reads `a` and `b`. Any further input stands for bits that the platform leaves
/// open, such as uninitialised memory. It has these outputs.
enum TargetOutput : uint8_t { kValueOutput, kFirstSiteOutput };

}  // namespace modcheck
