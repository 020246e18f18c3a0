#pragma once

#include <map>
#include <optional>

#include "targets/kernel/index_form.h"

namespace modcheck {

/// How a kernel spreads its result over a launch.
class Geometry {
 public:
  /// The kernel writes something.
  explicit Geometry(KernelModel& kernel);

  /// The distance from a block's first element to the next block's. Empty if they are the same.
  std::optional<Term> stride(size_t dimension) const;
  /// The elements that the blocks of this dimension share out, if that is less than the size.
  std::optional<Term> span(size_t dimension) const;
  /// The kernel adapts to any number of blocks.
  bool takes_any_grid(size_t dimension) const;
  bool uses_threads(size_t dimension) const {
    return main_.digit_of(kernel_.thread[dimension]) != nullptr;
  }
  /// For a kernel that never asks for the size of its blocks: the one at which they leave no gaps.
  std::optional<uint32_t> tiling_block(size_t dimension) const;
  /// One more than the highest index of the launch's last thread, if nothing stops it.
  Term launch_extent() const;

 private:
  KernelModel& kernel_;
  std::vector<IndexForm> forms_;
  /// Among the writes that the blocks share out, that which a typical launch makes first.
  IndexForm main_;
  /// All that the writes' places and conditions read.
  std::vector<Term> inputs_;
};

}  // namespace modcheck
