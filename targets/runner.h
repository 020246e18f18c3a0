#pragma once

#include <map>
#include <memory>
#include <string>

#include "oracle/batch.h"
#include "oracle/contract.h"
#include "oracle/deadline.h"

namespace modcheck {

/// Something that a worker can run: all that a Runner needs, as plain data.
struct Program {
  /// A name from the registry in `runner_registry.cpp`.
  std::string backend;
  std::string artefact;
  std::string entry;
  /// What `--device` asked for. Empty means the default.
  std::string device;
  std::vector<std::string> flags;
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
    Hang,
    /// The pair was not run.
    Skipped,
  };

  uint32_t index = 0;
  Reason reason = Reason::Skipped;
  uint32_t code = 0;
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
};

/// The device does not offer the contract's `--env`, so its results would mean nothing.
class EnvironmentLacking : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws Unavailable if the device is missing, EnvironmentLacking, or InputError.
std::unique_ptr<Runner> open_runner(const Program& program, const Contract& contract);

/// Every device of every backend whose driver is installed.
std::vector<Device> list_devices();

}  // namespace modcheck
