#include "targets/kernel/launch_rules.h"

#include <fmt/format.h>

#include "oracle/formula/terms.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/kernel/assumption.h"
#include "targets/kernel/coverage.h"
#include "targets/kernel/geometry.h"
#include "targets/kernel/monomial.h"
#include "targets/kernel/planning.h"
#include "targets/kernel/size.h"
#include "targets/kernel/sizing.h"

namespace modcheck {

namespace {

/// Z3's work on the loops and the size, and the backstop in seconds.
constexpr double kSettlingEffort = 1.5;
constexpr double kSettlingSeconds = 60;

class LaunchRules {
 public:
  LaunchRules(KernelModel& kernel, const std::string& size, const std::string& condition)
      : kernel_(kernel),
        slots_(kernel.slots),
        signature_(kernel.signature),
        builder_(kernel.model.builder),
        geometry_(kernel),
        solver_({.total_effort = kSettlingEffort, .deadline = after(kSettlingSeconds)}),
        prover_(kernel.model, solver_),
        condition_(condition),
        sizing_(kernel, prover_, geometry_, limits(), size) {
    kernel_.model.given = rules();
    if (!sizing_.has_counted_loops) kernel_.breaches = count_passes(prover_, kernel_.loops);
    sizing_.confirm();
  }

  const std::string& size_text() const { return sizing_.text; }

  SettledLaunches settle(const std::optional<Setting>& likely_block) {
    kernel_.plan.likely_block = likely_block;
    make_plan(kernel_, prover_, {sizing_.size, geometry_.stride(0), blocks_, sizing_.slot});
    SettledLaunches settled{{size_assumed()}, doubt_of_grid()};
    if (signature_.has_launch) settled.assumes.push_back(launch_assumed());
    settled.assumes.emplace_back("an address outside a buffer may be computed, but not accessed");
    kernel_.ran_out_of_time = solver_.ran_out_of_time();
    return settled;
  }

 private:
  Term exact(const BigInt& value) const { return builder_.constant(kUnbounded, value); }
  Term at_most(Term x, const BigInt& most) const { return ~slt(exact(most), x); }
  bool is_free(uint32_t slot) const { return !kernel_.values[slot].constant(); }

  bool is_bound(uint32_t slot) const {
    const Binding& binding = kernel_.binding.value();
    return slot == binding.a || slot == binding.b || slot == binding.out;
  }

  /// What the platform and the user allow, whatever the size.
  Term limits() const {
    Term holds = launch_condition(kernel_, condition_);
    Term threads = exact(1);
    for (size_t i = 0; i < 3; ++i) {
      const Term block = kernel_.number(slots_.block(i));
      const Term grid = kernel_.number(slots_.grid(i));
      const Term in_block =
          i == 0 && signature_.lanes_in_block != 0 ? exact(signature_.lanes_in_block) : block;
      holds = holds & ~eq(block, 0) & ~eq(grid, 0) &
              at_most(grid * in_block, two_to(KernelModel::kDimensionBits));
      threads = threads * block;
    }
    if (!signature_.block)
      holds = holds &
              at_most(threads, signature_.most_threads.value_or(KernelModel::kMostThreadsInBlock));
    for (uint32_t slot = 0; slot < slots_.block(0); ++slot) {
      const std::optional<uint64_t> most = signature_.details[slot].most;
      const bool is_array = signature_.interface.parameters[slot].is_array;
      if (most && (!is_array || is_bound(slot)))
        holds = holds & at_most(kernel_.number(is_array ? slots_.size() : slot), *most);
    }
    return holds;
  }

  Term rules() {
    const Term size = kernel_.number(slots_.size());
    const uint64_t most =
        promises_of(signature_.platform).most_buffer_bytes / byte_size(kernel_.contract.type);
    Term holds = limits() & sizing_.has_value & eq(size, sizing_.size) & at_most(size, most);
    if (const uint32_t lanes = common_lanes(kernel_); lanes > 1)
      holds = holds & eq(apply(Op::FloorMod, size, exact(lanes)), 0);
    for (size_t i = 0; i < 3; ++i) {
      if (!is_free(slots_.grid(i)) || sizing_.slot == slots_.grid(i)) continue;
      blocks_[i] = stated_value(kernel_, condition_, slots_.grid(i));
      is_inferred_[i] = !blocks_[i] && geometry_.stride(i) && !geometry_.takes_any_grid(i);
      if (is_inferred_[i]) holds = holds & has_enough_blocks(i, holds);
    }
    return holds;
  }

  /// `known` holds of every launch.
  Term has_enough_blocks(size_t dimension, Term known) {
    const Term size = kernel_.number(slots_.size());
    const Term grid = kernel_.number(slots_.grid(dimension));
    const Monomial stride(geometry_.stride(dimension).value());
    // Without their common factor, the blocks share out rows and not elements.
    const Monomial whole(geometry_.span(dimension).value_or(sizing_.size));
    Monomial unit = whole.common_factor(stride);
    if (unit.coefficient == 0) unit.coefficient = 1;
    const Term step = stride.divided_by(unit).value().term();
    Term span = whole.divided_by(unit).value().term();
    if (geometry_.span(dimension))
      span = select(slt(size, whole.term()), -apply(Op::FloorDiv, -size, unit.term()), span);
    const Term covered = expanded_product(grid, step);
    const Term advances = slt(exact(0), unit.term()) & slt(exact(0), step) & slt(exact(0), span);
    const Term is_enough = advances & slt(covered - step, span) & ~slt(covered, span);
    const Term count = -apply(Op::FloorDiv, -span, step);

    // No number of blocks is enough if they do not advance. One stands for them all.
    const Term stalls = slt(exact(0), size) & ~advances;
    kernel_.model.given = known;
    const bool may_stall = !prover_.find(stalls).impossible();
    blocks_[dimension] = may_stall ? select(advances, count, exact(1)) : count;
    return may_stall ? is_enough | (stalls & eq(grid, 1)) : is_enough;
  }

  /// Blocks that overlap are complete only in a grid that is larger than any user would launch.
  std::string doubt_of_grid() {
    for (size_t i = 0; i < 3; ++i) {
      const std::optional<Overlap> overlap =
          is_inferred_[i] ? find_overlap(kernel_, prover_, i) : std::nullopt;
      if (!overlap) continue;
      return fmt::format(
          "blocks 0 and {} both write element {} where {} = {}, so its grid is not clear. If the "
          "index is right, state the grid, as in --assume '{} == ({} + 255) // 256'",
          overlap->block, overlap->element, slots_.name(slots_.block(i)), overlap->threads,
          slots_.name(slots_.grid(i)), sizing_.slot ? slots_.name(*sizing_.slot) : sizing_.text);
    }
    return {};
  }

  std::string size_assumed() const {
    std::vector<std::string> notes;
    std::string bound = fmt::format("fewer than 2^{}", KernelModel::kSizeWidth);
    uint64_t least = UINT64_MAX;
    for (uint32_t slot = 0; slot < slots_.block(0); ++slot) {
      const Parameter& parameter = signature_.interface.parameters[slot];
      const std::optional<uint64_t> most = signature_.details[slot].most;
      if (const std::optional<BigInt> value = kernel_.values[slot].constant()) {
        notes.push_back(
            fmt::format("{} = {}", parameter.name, format_value(parameter.type, value->get_ui())));
      } else if (signature_.is_signless && sizing_.slot == slot && width(parameter.type) < 64) {
        notes.push_back(fmt::format("{} read as {}", parameter.name, name(parameter.type)));
      } else if (parameter.is_array && is_bound(slot) && most && *most < least) {
        bound = fmt::format("at most the {} of `{}`", least = *most, parameter.name);
      }
    }
    return fmt::format(
        "a size of {}{}, and buffers of that many elements, {}, that do not overlap{}",
        sizing_.text, notes.empty() ? "" : " with " + join(notes, ", "), bound,
        signature_.binding ? "" : " and are aligned as an allocation is");
  }

  std::string launch_assumed() const {
    std::vector<std::string> parts;
    for (size_t i = 0; i < 3; ++i) {
      for (const uint32_t slot : {slots_.block(i), slots_.grid(i)}) {
        const std::optional<BigInt> value = kernel_.values[slot].constant();
        if (i > 0 && value == 1) continue;
        const bool is_derived = slot == slots_.grid(i) && blocks_[i];
        parts.push_back(
            value        ? fmt::format("{} = {}", slots_.name(slot), value->get_str())
            : is_derived ? (is_inferred_[i] ? "just enough " : "the stated ") + slots_.name(slot)
            : slot == slots_.grid(i)
                ? "any " + slots_.name(slot)
                : fmt::format("any {} up to {}", slots_.name(slot),
                              signature_.most_threads.value_or(KernelModel::kMostThreadsInBlock)));
      }
    }
    const uint32_t most = promises_of(signature_.platform).most_blocks;
    return fmt::format(
        "a launch with {}, 1 of any other extent, and at most {} in a dimension, which may bound "
        "the size",
        join(parts, ", "),
        most < INT32_MAX                 ? fmt::format("{} workgroups", most)
        : signature_.lanes_in_block != 0 ? "2^31 lanes"
                                         : "2^31 threads");
  }

  KernelModel& kernel_;
  const Slots& slots_;
  const KernelSignature& signature_;
  Builder& builder_;
  Geometry geometry_;
  Solver solver_;
  Prover prover_;
  std::string condition_;
  Sizing sizing_;
  /// The extents of the grid that follow from the size, and whether the kernel's strides show how.
  std::array<std::optional<Term>, 3> blocks_;
  std::array<bool, 3> is_inferred_{};
};

}  // namespace

SettledLaunches settle_launches(KernelModel& kernel, const std::string& size,
                                const std::string& condition,
                                const std::optional<Setting>& likely_block) {
  return LaunchRules(kernel, size, condition).settle(likely_block);
}

std::string inferred_size(KernelModel& kernel) { return LaunchRules(kernel, "", "").size_text(); }

}  // namespace modcheck
