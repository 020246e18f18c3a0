#include "targets/kernel/launch_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "oracle/errors.h"
#include "oracle/formula/terms.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/kernel/assumption.h"
#include "targets/kernel/geometry.h"
#include "targets/kernel/monomial.h"
#include "targets/kernel/planning.h"
#include "targets/kernel/size.h"

namespace modcheck {

namespace {

constexpr int kDimensionBits = 31;
constexpr auto kWholeLaunch = "all that the launch writes";
/// Z3's work on the loops and the size, and the backstop in seconds.
constexpr double kSettlingEffort = 1.5;
constexpr double kSettlingSeconds = 60;

class LaunchRules {
 public:
  LaunchRules(KernelModel& kernel, const std::string& condition)
      : kernel_(kernel),
        slots_(kernel.slots),
        signature_(kernel.signature),
        builder_(kernel.model.builder),
        geometry_(kernel),
        solver_({.total_effort = kSettlingEffort, .deadline = after(kSettlingSeconds)}),
        prover_(kernel.model, solver_),
        assumed_(launch_condition(kernel, condition)) {}

  std::vector<std::string> settle(std::string size, const std::optional<Setting>& likely_block) {
    if (size.empty()) size = signature_.size;
    const std::vector<uint32_t> bounding =
        size.empty() ? bounding_slots(kernel_) : std::vector<uint32_t>{};
    if (bounding.size() > 1)
      ask_for_size(fmt::format("several parameters bound what it writes: {}", names_of(bounding)));
    if (!size.empty()) {
      const SizeTerms given = size_expression(kernel_, size);
      assumed_ = assumed_ & given.has_value;
      take_size(given.size, size);
    } else if (bounding.size() == 1) {
      take_parameter(bounding[0]);
    } else {
      take_constant_or_launch();
    }
    kernel_.model.given = rules();
    if (!is_counted_) kernel_.breaches = count_passes(prover_, kernel_.loops);
    if (bounding.size() == 1) require_no_multiple(bounding[0]);
    if (size_text_ == kWholeLaunch) require_whole_launch();
    kernel_.plan.likely_block = likely_block;
    make_plan(kernel_, prover_, {size_, geometry_.stride(0), blocks_, sizing_});
    kernel_.ran_out_of_time = solver_.ran_out_of_time();
    return description();
  }

 private:
  Term exact(const BigInt& value) const { return builder_.constant(kUnbounded, value); }
  Term at_most(Term x, const BigInt& most) const { return ~slt(exact(most), x); }
  bool is_free(uint32_t slot) const { return !kernel_.values[slot].constant(); }

  std::string names_of(const std::vector<uint32_t>& slots) const {
    std::vector<std::string> names;
    std::ranges::transform(slots, std::back_inserter(names),
                           [&](uint32_t slot) { return "`" + slots_.name(slot) + "`"; });
    return join(names, ", ");
  }

  [[noreturn]] void ask_for_size(const std::string& why) const {
    throw InputError(fmt::format(
        "the size of {} is not clear: {}. Give the number of its elements with --size, over {}",
        signature_.label, why, slots_.listing()));
  }

  /// What the platform and the user allow, whatever the size.
  Term limits() const {
    Term holds = assumed_;
    Term threads = exact(1);
    for (size_t i = 0; i < 3; ++i) {
      const Term block = kernel_.number(slots_.block(i));
      const Term grid = kernel_.number(slots_.grid(i));
      const Term in_block =
          i == 0 && signature_.lanes_in_block != 0 ? exact(signature_.lanes_in_block) : block;
      holds =
          holds & ~eq(block, 0) & ~eq(grid, 0) & at_most(grid * in_block, two_to(kDimensionBits));
      threads = threads * block;
    }
    if (!signature_.block)
      holds = holds &
              at_most(threads, signature_.most_threads.value_or(KernelModel::kMostThreadsInBlock));
    for (uint32_t slot = 0; slot < slots_.block(0); ++slot) {
      const std::optional<uint64_t> most = signature_.details[slot].most;
      const bool is_array = signature_.interface.parameters[slot].is_array;
      const Binding& binding = kernel_.binding.value();
      if (most && (!is_array || slot == binding.a || slot == binding.b || slot == binding.out))
        holds = holds & at_most(kernel_.number(is_array ? slots_.size() : slot), *most);
    }
    return holds;
  }

  Term rules() {
    const Term size = kernel_.number(slots_.size());
    const uint64_t most =
        promises_of(signature_.platform).most_buffer_bytes / byte_size(kernel_.contract.type);
    Term holds = limits() & eq(size, size_) & at_most(size, most);
    if (const uint32_t lanes = common_lanes(kernel_); lanes > 1)
      holds = holds & eq(apply(Op::FloorMod, size, exact(lanes)), 0);
    for (size_t i = 0; i < 3; ++i) {
      const std::optional<Term> stride = geometry_.stride(i);
      if (!stride || !is_free(slots_.grid(i)) || geometry_.takes_any_grid(i) ||
          sizing_ == slots_.grid(i))
        continue;
      // Without their common factor, the blocks share out rows and not elements.
      const Monomial whole(geometry_.span(i).value_or(size_));
      Monomial unit = whole.common_factor(Monomial(*stride));
      if (unit.coefficient == 0) unit.coefficient = 1;
      const Term step = Monomial(*stride).divided_by(unit).value().term();
      Term span = whole.divided_by(unit).value().term();
      if (geometry_.span(i))
        span = select(slt(size, whole.term()), -apply(Op::FloorDiv, -size, unit.term()), span);
      const Term covered = expanded_product(kernel_.number(slots_.grid(i)), step);
      holds = holds & slt(exact(0), unit.term()) & slt(exact(0), step) & slt(covered - step, span) &
              ~slt(covered, span);
      blocks_[i] = -apply(Op::FloorDiv, -span, step);
    }
    return holds;
  }

  void take_size(Term size, const std::string& text) {
    size_ = size;
    size_text_ = text;
    for (uint32_t slot = 0; slot < slots_.count(); ++slot) {
      // Of several factors, the last is usually the one that threads run along.
      const bool is_length = slot < slots_.block(0) && signature_.details[slot].length_unit != 0;
      const std::vector<Term> own = inputs_of({kernel_.values[slot]});
      if (!is_length && !own.empty() && std::ranges::contains(inputs_of({size}), own[0]))
        sizing_ = slot;
    }
  }

  void take_parameter(uint32_t slot) {
    const uint32_t lanes = slot == slots_.size() ? 1 : common_lanes(kernel_);
    take_size(kernel_.number(slot) * exact(lanes),
              slot == slots_.size() ? "the buffers' length"
              : lanes == 1          ? slots_.name(slot)
                                    : fmt::format("{} * {}", slots_.name(slot), lanes));
  }

  void require_no_multiple(uint32_t slot) {
    // It is a multiple of any usual vector and block, unless its type is too small for that.
    const uint64_t count = std::min<uint64_t>(3 << 12, all_ones(slots_.type(slot)) / 4 + 1);
    const uint64_t size = count * common_lanes(kernel_);
    const Term rules = std::exchange(kernel_.model.given, limits());
    const Term when = eq(kernel_.number(slot), exact(count));
    const bool is_other = slot != slots_.size() && prover_.find(when).found() &&
                          (may_write_from(kernel_, prover_, size * 3 / 2 - 1, when) ||
                           !may_write_from(kernel_, prover_, size * 3 / 4, when));
    kernel_.model.given = rules;
    if (is_other)
      ask_for_size(fmt::format("`{}` bounds what it writes, but is not the number of elements",
                               slots_.name(slot)));
  }

  void take_constant_or_launch() {
    kernel_.model.given = limits();
    kernel_.breaches = count_passes(prover_, kernel_.loops);
    is_counted_ = true;
    // The dimension whose blocks lie furthest apart takes up whatever the others leave.
    std::optional<size_t> outer;
    for (size_t i = 0; i < 3; ++i) {
      if (geometry_.stride(i) && is_free(slots_.grid(i)) && (!outer || !geometry_.span(i)))
        outer = i;
    }
    const bool is_bounded =
        !outer || !may_write_from(kernel_, prover_, 0, is_last_possible_block(*outer));
    const std::optional<uint64_t> bound =
        is_bounded ? constant_bound(kernel_, prover_) : std::nullopt;
    if (is_bounded && !bound) ask_for_size("nothing bounds what it writes");
    if (bound == 0)
      throw InputError(signature_.label +
                       " never writes its result: check --constant and --assume");
    const bool needs_threads =
        !outer && kernel_.loops.empty() && is_free(slots_.block(0)) && geometry_.uses_threads(0);
    if (bound && !needs_threads) return take_size(exact(*bound), std::to_string(*bound));

    if (const std::vector<uint32_t> idle = idle_parameters(kernel_, prover_); !idle.empty())
      ask_for_size(fmt::format("it never reads {}, and no other parameter bounds what it writes",
                               names_of(idle)));
    const Term extent = geometry_.launch_extent();
    if (!std::ranges::all_of(inputs_of({extent}),
                             [&](Term input) { return kernel_.is_uniform(input); }) ||
        !kernel_.loops.empty())
      ask_for_size("where it writes depends on more than the launch");
    take_size(bound ? minimum(extent, exact(*bound), true) : extent, kWholeLaunch);
    sizing_ = outer ? slots_.grid(*outer) : slots_.block(0);
  }

  /// That size is a guess from the strides. In a small launch, no index has wrapped.
  void require_whole_launch() {
    for (const KernelModel::Access& write : kernel_.writes) {
      const Term is_past =
          write.reached & ~ult(write.index, kernel_.size()) & ~negative(write.index);
      if (prover_.find(is_past & ult(kernel_.size(), kernel_.size().like(1 << 12))).found())
        ask_for_size("its indices are no simple sum of the thread's place");
    }
  }

  Term is_last_possible_block(size_t dimension) const {
    const Term next = zext(kernel_.block[dimension], kUnbounded) + exact(2);
    const Term in_block = signature_.lanes_in_block != 0 ? exact(signature_.lanes_in_block)
                                                         : kernel_.number(slots_.block(dimension));
    return ~at_most(next, promises_of(signature_.platform).most_blocks) |
           ~at_most(expanded_product(next, in_block), two_to(kDimensionBits));
  }

  std::vector<std::string> description() const {
    std::vector<std::string> pins;
    for (uint32_t slot = 0; slot < slots_.block(0); ++slot) {
      if (const std::optional<BigInt> value = kernel_.values[slot].constant())
        pins.push_back(fmt::format("{} = {}", slots_.name(slot),
                                   format_value(slots_.type(slot), value->get_ui())));
    }
    std::vector<std::string> lines{fmt::format(
        "a size of {}{}, and buffers of that many elements, fewer than 2^{}, that do not overlap{}",
        size_text_, pins.empty() ? "" : " with " + join(pins, ", "), KernelModel::kSizeWidth,
        signature_.binding ? "" : " and are aligned as an allocation is")};
    if (!signature_.has_launch) return lines;
    std::vector<std::string> parts;
    for (size_t i = 0; i < 3; ++i) {
      for (const uint32_t slot : {slots_.block(i), slots_.grid(i)}) {
        const std::optional<BigInt> value = kernel_.values[slot].constant();
        if (i > 0 && value == 1) continue;
        const bool is_derived = slot == slots_.grid(i) && blocks_[i];
        parts.push_back(
            value        ? fmt::format("{} = {}", slots_.name(slot), value->get_str())
            : is_derived ? "just enough " + slots_.name(slot)
            : slot == slots_.grid(i)
                ? "any " + slots_.name(slot)
                : fmt::format("any {} up to {}", slots_.name(slot),
                              signature_.most_threads.value_or(KernelModel::kMostThreadsInBlock)));
      }
    }
    const uint32_t most = promises_of(signature_.platform).most_blocks;
    lines.push_back(fmt::format(
        "a launch with {}, 1 of any other extent, and at most {} in a dimension", join(parts, ", "),
        most < INT32_MAX                 ? fmt::format("{} workgroups", most)
        : signature_.lanes_in_block != 0 ? "2^31 lanes"
                                         : "2^31 threads"));
    return lines;
  }

  KernelModel& kernel_;
  const Slots& slots_;
  const KernelSignature& signature_;
  Builder& builder_;
  Geometry geometry_;
  Solver solver_;
  Prover prover_;
  Term assumed_;
  Term size_;
  std::string size_text_;
  /// The slot by which a launch is given the size that is wanted.
  std::optional<uint32_t> sizing_;
  /// The extents of the grid that follow from the size.
  std::array<std::optional<Term>, 3> blocks_;
  bool is_counted_ = false;
};

}  // namespace

std::vector<std::string> settle_launches(KernelModel& kernel, const std::string& size,
                                         const std::string& condition,
                                         const std::optional<Setting>& likely_block) {
  return LaunchRules(kernel, condition).settle(size, likely_block);
}

}  // namespace modcheck
