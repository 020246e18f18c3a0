#pragma once

#include <cfenv>
#include <functional>

#include "targets/run/runner.h"

namespace modcheck {

/// Runs target code on this thread. Returns why it stopped early, at the pair that `progress`
/// names, if it trapped, threw, exited, hung, reached a site or ran past the deadline.
std::optional<Stop> run_guarded(const std::function<void()>& work, const volatile size_t& progress,
                                const RunLimits& limits);

/// Ends the run in hand as Skipped. Only a hook that target code calls may use it.
[[noreturn]] void skip_guarded_run();

/// Undoes a target's change to the rounding mode or to flush-to-zero, before the oracle runs.
class FloatEnvironment {
 public:
  FloatEnvironment() { fegetmode(&saved_); }
  FloatEnvironment(const FloatEnvironment&) = delete;
  FloatEnvironment& operator=(const FloatEnvironment&) = delete;
  ~FloatEnvironment() { fesetmode(&saved_); }

 private:
  femode_t saved_{};
};

}  // namespace modcheck
