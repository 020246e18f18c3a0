#pragma once

#include <map>
#include <optional>

#include "oracle/formula/terms.h"
#include "targets/front/spirv/hazard_log.h"

namespace modcheck {

/// Merges two states that no input reaches both of. `State` has a `Term reached`, and an `absorb`
/// that takes the other state's values where the other is reached.
template <class State>
void merge_into(std::optional<State>& merged, State state) {
  if (state.reached.is(0)) return;
  if (!merged) {
    merged = std::move(state);
    return;
  }
  merged->absorb(state);
  merged->reached = merged->reached | state.reached;
}

/// Walks a function's blocks symbolically. Blocks are numbered in reverse post-order, and the
/// lowest goes first, so the arms of a branch merge before the code after it, and a loop unrolls.
template <class State>
class Worklist {
 public:
  struct Item {
    int block = 0;
    State state;
    bool too_often = false;
  };

  void send(int block, State state) {
    if (!state.reached.is(0)) merge_into(pending_[block], std::move(state));
  }

  std::optional<Item> take() {
    if (pending_.empty()) return std::nullopt;
    auto entry = pending_.extract(pending_.begin());
    return Item{entry.key(), std::move(entry.mapped()).value(),
                ++visits_[entry.key()] > kMaxBlockVisits};
  }

 private:
  std::map<int, std::optional<State>> pending_;
  std::map<int, int> visits_;
};

}  // namespace modcheck
