#pragma once

#include <functional>

#include "fuzz/worker/protocol.h"
#include "targets/process/child.h"

namespace modcheck {

/// The worker ended, or stopped answering, in the middle of a command.
struct WorkerDied : std::runtime_error {
  explicit WorkerDied(Stop how);

  /// Signal, Exit or Hang.
  Stop stop;
};

/// A worker, from its parent's side.
class WorkerProcess {
 public:
  WorkerProcess();
  ~WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  /// Waits for the last reply. `watch` sees each earlier one, and an empty one about ten times a
  /// second. Throws what the worker threw, or WorkerDied.
  Reply ask(const Command& command, const std::function<void(const Reply&)>& watch = {});

  Recorder& recorder() { return *recorder_; }
  /// The pairs that target code was last given.
  std::vector<Pair> last_batch(Type type) const;

 private:
  [[noreturn]] void died(bool hung);

  double seconds_per_batch_;
  Descriptor memory_;
  Recorder* recorder_ = nullptr;
  std::optional<Descriptor> channel_;
  std::optional<Child> child_;
};

/// Why a pair gave no value, as in "the target ...". Not for a site.
std::string describe_stop(Stop stop);

}  // namespace modcheck
