#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

namespace modcheck {

/// The same in every process on the machine.
using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;
constexpr Deadline kNoDeadline = Deadline::max();

inline double seconds_between(Clock::time_point from, Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

inline double seconds_since(Clock::time_point start) {
  return seconds_between(start, Clock::now());
}

inline double seconds_until(Deadline deadline) {
  return std::max(0.0, seconds_between(Clock::now(), deadline));
}

inline Deadline after(double seconds) {
  constexpr double kCentury = 3.2e9;
  if (seconds >= kCentury) return kNoDeadline;
  return Clock::now() +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

/// Set by Ctrl-C, after which every deadline has passed.
inline std::atomic<bool> interrupted{false};

inline bool passed(Deadline deadline) { return interrupted || Clock::now() >= deadline; }

}  // namespace modcheck
