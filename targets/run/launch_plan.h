#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/formula/formula.h"
#include "oracle/layout.h"
#include "targets/run/launch.h"

namespace modcheck {

/// The parameters that hold an elementwise kernel's operands and result. `out` may be `a` or `b`.
struct Binding {
  uint32_t a = 0;
  /// An array or a number. Empty where the divisor is built in.
  std::optional<uint32_t> b;
  uint32_t out = 0;
  /// Further results, which are as long as `out` and are not judged.
  std::vector<uint32_t> spares;
};

/// Every launch that a kernel owes its results for.
struct LaunchPlan {
  /// The outputs of `rules`. The last is three: the blocks that are needed in each dimension.
  enum Output : uint8_t { kIsValid, kSize, kStride, kBlocks };

  /// Something that a launch chooses.
  struct Variable {
    /// With its value in one valid launch.
    Setting setting;
    /// A parameter's number. Past those come the block's extents, the grid's, and the size.
    uint32_t slot = 0;
    bool sets_size = false;
    /// It is computed, and not chosen: an extent of the grid that follows from the size.
    bool is_derived = false;
    /// Values that are worth trying.
    std::vector<Bits> choices;
  };

  Binding binding;
  std::vector<Variable> variables;
  /// Reads the variables. After `kBlocks` it gives the value of every slot but the size.
  Formula rules;
  /// The names by which a layout picks one block or thread of a launch that is too large to run.
  std::vector<std::string> place_names;
  /// The size of block that the kernel seems to be written for, though it does not say so.
  std::optional<Setting> likely_block;
};

struct PlannedLaunch {
  /// The most elements or threads with which a launch is run whole.
  static constexpr uint64_t kLargestWhole = 1 << 22;

  bool is_large() const;

  bool is_valid = false;

  /// Without its arrays.
  Launch launch;
  uint64_t size = 0;
  /// From the first element of a block to that of the next in x.
  uint64_t stride = 0;
  /// The value of each variable.
  std::vector<Setting> settings;
};

/// The smallest valid launch that has the layout's settings and room for this many pairs, or else
/// the nearest to that. Settings that make it invalid are dropped.
PlannedLaunch plan_launch(const LaunchPlan& plan, const Layout& layout, uint64_t length);

}  // namespace modcheck
