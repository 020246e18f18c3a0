#pragma once

#include <map>

#include "fuzz/plan.h"

namespace modcheck {

struct Sighting {
  /// The simplest that has been seen.
  Failure failure;
  uint64_t count = 0;
};

/// Failures, grouped by cause.
class Sightings {
 public:
  explicit Sightings(Type type) : type_(type) {}

  /// True if the cause is new.
  bool add(const Failure& failure, uint64_t count = 1);

  const std::map<Cause, Sighting>& by_cause() const { return by_cause_; }

 private:
  Type type_;
  std::map<Cause, Sighting> by_cause_;
};

}  // namespace modcheck
