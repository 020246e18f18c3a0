#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "targets/platform.h"
#include "targets/run/launch_plan.h"

namespace modcheck {

/// What `cudaMalloc` and its like give.
constexpr uint64_t kAllocationAlignment = 256;

/// What a front end knows of a kernel before it is executed.
struct KernelSignature {
  struct Detail {
    /// For an array: the numbers in each of its vectors. Its type is known only if `is_typed`.
    uint32_t lanes = 1;
    bool is_typed = true;
    /// A number that can only be 0 or 1.
    bool is_truth = false;
    /// If not 0, the number is no choice: it is the buffers' length, in units of this many bytes.
    uint32_t length_unit = 0;
    /// The largest value that reaches the code unchanged. For an array, its length if that is
    /// fixed.
    std::optional<uint64_t> most;
  };

  void add(Parameter parameter, Detail detail) {
    interface.parameters.push_back(std::move(parameter));
    details.push_back(detail);
  }

  /// The type that most of its arrays have.
  std::optional<Type> usual_type() const;
  bool has_array_of(Type type) const;
  bool holds(const Parameter& parameter, Type type) const;

  /// Such as `mod.cu:remainder`, for messages.
  std::string label;
  /// Why it cannot be called, if it cannot.
  std::string obstacle;
  Platform platform = Platform::Cpu;
  KernelInterface interface;
  /// One for each parameter.
  std::vector<Detail> details;

  /// Its integers may be read as signed or as unsigned.
  bool is_signless = false;
  /// Otherwise it is a function, which is called once.
  bool has_launch = true;
  /// The block's extents, if the source fixes them, and the most threads that it allows.
  std::optional<Extents> block;
  std::optional<uint32_t> most_threads;
  /// If not 0, each block counts as this many threads against the limit of a dimension.
  uint32_t lanes_in_block = 0;
  /// The size, as `--size` would give it, if the source tells.
  std::string size;
  /// Its arrays know their length, which is the size unless a parameter bounds what it writes.
  bool arrays_have_length = false;
  /// The values of the parameters that it was compiled for.
  std::vector<uint64_t> built_in_numbers;
  /// What else `--constant` takes, for messages.
  std::vector<std::string> other_constants;
  /// For array form, whose arrays may also start at any element.
  std::optional<Binding> binding;
};

/// Numbers all that a launch has a value for: the parameters, and then these.
class Slots {
 public:
  explicit Slots(const KernelSignature& signature)
      : signature_(signature), first_(signature.interface.parameters.size()) {}

  uint32_t block(size_t dimension) const { return first_ + dimension; }
  uint32_t grid(size_t dimension) const { return first_ + 3 + dimension; }
  uint32_t size() const { return first_ + 6; }
  uint32_t count() const { return first_ + 7; }

  std::string name(uint32_t slot) const;
  Type type(uint32_t slot) const;
  /// Also by any of its other names. Arrays are not found.
  std::optional<uint32_t> find(std::string_view name) const;
  /// For messages: the names that `find` takes.
  std::string listing() const;
  /// Of a thread's place: in its block, and then of the block.
  std::vector<std::string> place_names() const;

 private:
  const KernelSignature& signature_;
  uint32_t first_;
};

/// Reads the `NAME=VALUE` words of an option. Throws InputError.
std::map<std::string, std::string> read_assignments(const std::vector<std::string>& words,
                                                    std::string_view option);

/// The value of a `--constant`, which may also be `true` or `false`. Throws InputError.
Bits parse_constant(Type type, const std::string& name, const std::string& text);

}  // namespace modcheck
