#pragma once

#include <mutex>

#include "fuzz/worker/device_lease.h"

namespace modcheck {

/// How long an engine runs.
struct EngineLimits {
  Deadline deadline = kNoDeadline;
  /// If set, the engine ends this many seconds after its first failure that is not excused.
  std::optional<double> grace;
  /// Called about ten times a second with the number of pairs judged.
  std::function<void(uint64_t)> on_progress;
};

/// Runs one plan in workers. A worker's death is traced to its pair and becomes a failure, and the
/// work goes on in a new one.
class Supervisor {
 public:
  /// Throws as Examiner does. It may wait for its device: see DeviceLease.
  explicit Supervisor(Plan plan);

  const Plan& plan() const { return plan_; }
  const Setup& setup() const { return setup_; }
  /// All that `run` and `record` have seen.
  const Sightings& sightings() const { return sightings_; }
  bool refuted() const;
  /// What went wrong with a worker, if something did that no one pair explains.
  const std::string& incident() const { return incident_; }

  /// Runs the commands side by side, each in a worker of its own, or in turn where the device
  /// takes only one.
  Tally run(const std::vector<Command>& commands, const EngineLimits& limits);

  struct Examined {
    std::vector<Failure> failures;
    Tally tally;
  };
  Examined examine(const std::vector<Pair>& pairs,
                   const std::shared_ptr<const Call>& call = nullptr);
  /// Examines each in the layout that it has, and records what fails.
  Tally replay(const std::vector<Witness>& witnesses);
  void record(const Failure& failure) { sightings_.add(failure); }

  /// Empty if the failure does not recur on its own.
  std::optional<Failure> shrink(const Failure& failure);
  Observation observe(Pair pair, const std::shared_ptr<const Call>& call = nullptr);

 private:
  using Slot = std::unique_ptr<WorkerProcess>;

  WorkerProcess& ready(Slot& slot);
  Tally run_one(const Command& command, Slot& slot,
                const std::function<void(WorkerProcess&, const Reply&)>& watch);
  std::optional<Failure> find_killer(std::vector<Pair> suspects);
  Failure failure_of(Pair pair, const WorkerDied& death) const;

  Plan plan_;
  Setup setup_;
  /// Before the worker, which must end first.
  DeviceLease lease_;
  Slot worker_;
  /// Guards the members below, and the plan's quarantine.
  std::mutex mutex_;
  Sightings sightings_;
  std::string incident_;
};

}  // namespace modcheck
