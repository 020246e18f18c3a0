#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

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

  /// Each new size of block costs it a compilation.
  virtual bool compiles_each_block() const { return false; }
  /// Starts later arrays this many bytes past their usual boundary, if it can.
  virtual void misalign(uint64_t /*bytes*/) {}

  /// Some threads of a launch, over arrays that are filled only where those threads touch them.
  struct Part {
    /// Blocks that are consecutive in x.
    Extents first_block{};
    uint32_t block_count = 1;
    /// Empty for all of each block.
    std::optional<Extents> thread;
    /// Gives the bytes at this offset of an array their first contents.
    std::function<void(uint32_t parameter, uint64_t offset, std::span<std::byte>)> fill;
    /// The bytes of an array that are wanted afterwards.
    uint32_t result = 0;
    uint64_t result_offset = 0;
    std::span<std::byte> result_bytes;
  };

  virtual bool runs_parts() const { return false; }
  virtual std::optional<Stop> launch_part(const Launch& /*launch*/, const Part& /*part*/,
                                          const RunLimits& /*limits*/) {
    return Stop{};
  }
};

}  // namespace modcheck
