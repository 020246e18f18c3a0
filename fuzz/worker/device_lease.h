#pragma once

#include <mutex>

#include "fuzz/worker/worker_process.h"

namespace modcheck {

/// The right to start workers on a device that takes one process at a time. On any other device it
/// does nothing.
///
/// One thread has it at a time, and the others wait in the constructor. So a thread that has it
/// must not wait for one that wants it. There is one lock for all such devices, which leaves no
/// order of locks to get wrong. A thread may have several leases, whose workers take turns.
class DeviceLease {
 public:
  /// `end_worker` ends the idle worker that was started under this lease.
  DeviceLease(const std::optional<Program>& subject, std::function<void()> end_worker);
  DeviceLease(const DeviceLease&) = delete;
  DeviceLease& operator=(const DeviceLease&) = delete;
  ~DeviceLease();

  bool is_held() const { return lock_.owns_lock(); }
  /// Before a worker starts: ends that of another lease.
  void make_room() const;

 private:
  std::function<void()> end_worker_;
  std::unique_lock<std::recursive_mutex> lock_;
};

}  // namespace modcheck
