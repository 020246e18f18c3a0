#pragma once

#include <optional>
#include <string>

#include "oracle/model/prover.h"
#include "targets/kernel/geometry.h"

namespace modcheck {

/// Chooses the number of elements that a kernel must write. It throws InputError, and asks for
/// `--size`, where that is not clear.
class Sizing {
 public:
  /// `limits` is what the platform and the user allow, whatever the size. `given` may be empty.
  Sizing(KernelModel& kernel, Prover& prover, const Geometry& geometry, Term limits,
         const std::string& given);

  /// Tests the choice, once the model has its launches and its loops are counted.
  void confirm();

  /// Exact, where `has_value` holds.
  Term size;
  Term has_value;
  /// As `--size` would give it, if the size is a parameter's.
  std::string text;
  /// The slot by which a launch is given the size that is wanted.
  std::optional<uint32_t> slot;
  bool has_counted_loops = false;

 private:
  Term exact(const BigInt& value) const;
  std::string names_of(const std::vector<uint32_t>& slots) const;
  [[noreturn]] void ask_for_size(const std::string& why) const;
  void take(Term term, const std::string& spelling);
  void take_parameter(uint32_t parameter);
  void take_constant(uint64_t bound);
  void take_constant_or_launch();
  void require_no_multiple(uint32_t parameter);
  void require_whole_launch();
  Term is_last_possible_block(size_t dimension) const;

  KernelModel& kernel_;
  const Slots& slots_;
  Prover& prover_;
  const Geometry& geometry_;
  Term limits_;
  std::optional<uint32_t> bounding_;
};

}  // namespace modcheck
