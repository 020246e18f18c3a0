#pragma once

#include <cstddef>
#include <optional>

#include "targets/run/launch.h"
#include "targets/run/runner.h"

namespace modcheck {

/// One compiled kernel on one device. It knows nothing of operands.
class Launcher {
 public:
  Launcher() = default;
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  virtual ~Launcher() = default;

  virtual Device device() const = 0;

  /// The host's side of an array, with room for this many bytes. A later call for the same
  /// parameter may move it, and then drops what it held.
  virtual std::byte* array(uint32_t parameter, uint64_t bytes) = 0;

  /// Runs the kernel to its end, and calls `limits.meanwhile` while it does. Gives a Stop if that
  /// failed: Skipped for a launch that is past the device's limits, such as too large a block. A
  /// fault that leaves the device unusable ends the process, and the supervisor traces that.
  virtual std::optional<Stop> launch(const Launch& launch, const RunLimits& limits) = 0;
};

}  // namespace modcheck
