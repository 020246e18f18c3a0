#pragma once

#include <sys/wait.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "oracle/batch.h"
#include "oracle/contract.h"
#include "oracle/deadline.h"
#include "targets/run/launch.h"
#include "targets/run/launch_plan.h"

namespace modcheck {

/// Something that a worker can run: all that a Runner needs, as plain data.
struct Program {
  /// What a native entry is. A loop is modcheck's own, around a scalar function.
  enum class Form : uint8_t { Loop, Scalar, Array, ScalarOrArray, Kernel };

  /// A name from the registry in `runner_registry.cpp`.
  std::string backend;
  std::string artefact;
  std::string entry;
  /// What `--device` asked for. Empty means the default.
  std::string device;
  std::vector<std::string> flags;
  Form form = Form::Loop;

  /// Of a kernel. Around a scalar function it has only the specialisations.
  KernelInterface interface;
  /// Of a kernel.
  LaunchPlan plan;
  /// A native build with the checks for undefined behaviour.
  bool is_checked = false;
};

/// A pair that gave no value.
struct Stop {
  enum class Reason : uint8_t {
    /// `code` is a SiteId.
    Site,
    /// `code` is the signal.
    Signal,
    /// `code` is the exit status.
    Exit,
    Exception,
    /// A Python exception.
    Raised,
    Hang,
    /// An array target wrote outside its result, left a part of it as it was, or failed on
    /// a call with no elements.
    Overrun,
    Unwritten,
    WhenEmpty,
    /// The pair was not run.
    Skipped,
  };

  uint32_t index = 0;
  Reason reason = Reason::Skipped;
  uint32_t code = 0;
};

/// How a process that ended with this wait status stopped.
inline Stop stop_of(int status) {
  if (WIFEXITED(status)) return {0, Stop::Reason::Exit, static_cast<uint32_t>(WEXITSTATUS(status))};
  return {0, Stop::Reason::Signal, static_cast<uint32_t>(WTERMSIG(status))};
}

/// What an array target takes, beyond any length and alignment.
struct LayoutSupport {
  bool strides = false;
  bool reversal = false;
  bool scalar_divisor = false;
  bool constant_divisor = false;
  bool has_slow_calls = false;
  /// For a kernel: what its launches can choose, and the fewest elements that one can have.
  std::optional<std::vector<LaunchPlan::Variable>> launch;
  uint64_t least_size = 0;
  /// Each launch has one divisor.
  bool needs_one_divisor = false;
};

struct Results {
  explicit Results(Type type) : values(type) {}

  Column values;
  /// In ascending order of index.
  std::vector<Stop> stops;
};

struct RunLimits {
  /// For pairs whose hanging would not be news.
  static constexpr double kShortPatience = 0.02;

  /// Pairs that have not started by then may be skipped.
  Deadline deadline = kNoDeadline;
  /// The processor time after which one pair counts as a hang.
  double patience = 3;
  /// A backend that works elsewhere calls this before it waits, so that the CPU is not idle.
  std::function<void()> meanwhile = [] {};
};

struct Device {
  std::string backend;
  std::string name;
  std::string driver;
  bool is_gpu = false;
  /// Such as `f64`, `maintenance8` or `f32 subnormals`.
  std::vector<std::string> capabilities;

  bool has(std::string_view capability) const {
    return std::ranges::find(capabilities, capability) != capabilities.end();
  }
};

/// A backend. It returns values, and never judges them.
class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  /// `results` arrives with one value for each pair, and no stops.
  virtual void run(const Batch& batch, Results& results, const RunLimits& limits) = 0;
  virtual Device device() const = 0;
  /// The number of pairs at which a run is most efficient.
  virtual size_t batch_size() const { return 4096; }
  /// Set for an array target, to which each batch is one call.
  virtual std::optional<LayoutSupport> layouts() const { return std::nullopt; }
  /// False for a launch that is too large or too costly for it, which is left to the monitor.
  virtual bool takes(const Batch& /*batch*/) { return true; }
  /// The text of the last exception, where there is one.
  virtual std::string last_error() const { return {}; }
};

/// The device does not offer the contract's `--env`, so its results would mean nothing.
class EnvironmentLacking : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws Unavailable if the device is missing, EnvironmentLacking, or InputError.
std::unique_ptr<Runner> open_runner(const Program& program, const Contract& contract);

/// Every device of one backend, or else of all, whose driver is installed.
std::vector<Device> list_devices(std::string_view only = {});

}  // namespace modcheck
