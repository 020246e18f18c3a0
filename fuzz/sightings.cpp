#include "fuzz/sightings.h"

#include "fuzz/inputs/operands.h"

namespace modcheck {

bool Sightings::add(const Failure& failure, uint64_t count) {
  // Ranking every failure of a common cause would slow an engine, and the shrinker comes after.
  constexpr uint64_t kMostRanked = 2000;
  const auto [place, is_new] = by_cause_.try_emplace(failure.cause, Sighting{failure});
  Sighting& sighting = place->second;
  const auto rank = [&](const Failure& one) {
    return std::pair(one.call ? one.call->pairs.size() : Call::kLongest,
                     complexity(type_, one.pair));
  };
  if (!is_new && (sighting.count < kMostRanked || count != 1) &&
      rank(failure) < rank(sighting.failure)) {
    sighting.failure = failure;
  }
  sighting.count += count;
  return is_new;
}

}  // namespace modcheck
