#pragma once

#include <mutex>

#include "fuzz/check/spec.h"

namespace modcheck {

/// One line on standard error, if that is a terminal and the work takes a while.
class ProgressBar {
 public:
  enum class InLogs : uint8_t { Never, EveryMinute };

  explicit ProgressBar(InLogs in_logs = InLogs::Never)
      : next_in_log_(in_logs == InLogs::Never ? kNoDeadline : after(60)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// May be called from any thread.
  void show(double done, std::string_view status);
  void show(const Progress& progress);

 private:
  std::mutex mutex_;
  Deadline next_ = after(0.5);
  Deadline next_in_log_;
  bool shown_ = false;
};

}  // namespace modcheck
