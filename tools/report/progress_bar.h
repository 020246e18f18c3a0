#pragma once

#include <mutex>

#include "fuzz/check/spec.h"

namespace modcheck {

/// One line on standard error, if that is a terminal and the work takes a while.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// May be called from any thread.
  void show(double done, std::string_view status);
  void show(const Progress& progress);

 private:
  std::mutex mutex_;
  Deadline next_ = after(0.5);
  bool shown_ = false;
};

}  // namespace modcheck
