#pragma once

#include <cstdint>

namespace modcheck {

/// The wyrand generator. Stored fuzz inputs expand through it, so its sequence is part of their
/// format.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t operator()() {
    state_ += 0xA0761D6478BD642F;
    const auto product = static_cast<unsigned __int128>(state_) * (state_ ^ 0xE7037ED1A0B428DB);
    return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }

  /// In [0, limit).
  uint64_t below(uint64_t limit) {
    return static_cast<uint64_t>(static_cast<unsigned __int128>((*this)()) * limit >> 64);
  }

  template <class List>
  auto pick(const List& list) {
    return list[below(list.size())];
  }

 private:
  uint64_t state_;
};

}  // namespace modcheck
