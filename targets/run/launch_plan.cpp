#include "targets/run/launch_plan.h"

#include <algorithm>
#include <bit>
#include <ranges>

#include "oracle/formula/evaluator.h"

namespace modcheck {

namespace {

class Planner {
 public:
  Planner(const LaunchPlan& plan, const std::vector<Setting>& given) : plan_(plan) {
    for (size_t i = 0; i < plan.variables.size(); ++i) {
      const LaunchPlan::Variable& variable = plan.variables[i];
      const auto found = std::ranges::find(given, variable.setting.name, &Setting::name);
      values_.emplace_back((found == given.end() ? variable.setting : *found).bits);
      if (variable.sets_size && found == given.end()) sizing_ = i;
    }
  }

  /// False if no launch of about that size is valid.
  bool fit(uint64_t size) {
    if (!sizing_) return is_valid();
    BigInt& value = values_[*sizing_];
    const uint64_t most = all_ones(plan_.variables[*sizing_].setting.type) / 2;
    const auto is_enough = [&](uint64_t number) {
      value = number;
      return evaluate(plan_.rules, values_)[LaunchPlan::kSize] >= size;
    };
    uint64_t least = std::min(size, most);
    if (!is_enough(least) || is_enough(least - 1)) {
      const auto range = std::views::iota(uint64_t{1}, std::min(most, 64 * size));
      least = 1 + (std::ranges::partition_point(range, std::not_fn(is_enough)) - range.begin());
    }
    // An assumption may ask for a multiple of something, or bound the size.
    constexpr uint64_t kNear = 32;
    const auto suits = [&](uint64_t number) {
      value = number;
      return number <= most && is_valid();
    };
    for (uint64_t number = least; number < least + kNear; ++number) {
      if (suits(number)) return true;
    }
    for (uint64_t unit = 2 * kNear; unit <= kNear * kNear; unit *= 2) {
      if (suits((least + unit - 1) / unit * unit)) return true;
    }
    for (uint64_t number = std::bit_floor(least); number > 0; number /= 2) {
      if (suits(number)) return true;
    }
    return suits(plan_.variables[*sizing_].setting.bits);
  }

  bool is_valid() {
    outputs_ = evaluate(plan_.rules, values_);
    const size_t first_extent = slot_count() - 3;
    bool has_changed = false;
    for (size_t i = 0; i < values_.size(); ++i) {
      if (!plan_.variables[i].is_derived) continue;
      values_[i] = outputs_[LaunchPlan::kBlocks + plan_.variables[i].slot - first_extent];
      has_changed = true;
    }
    if (has_changed) outputs_ = evaluate(plan_.rules, values_);
    return outputs_[LaunchPlan::kIsValid] != 0;
  }

  PlannedLaunch result() const {
    PlannedLaunch planned{.is_valid = outputs_[LaunchPlan::kIsValid] != 0,
                          .size = outputs_[LaunchPlan::kSize].get_ui(),
                          .stride = outputs_[LaunchPlan::kStride].get_ui()};
    std::vector<Bits>& slots = planned.launch.values;
    for (const BigInt& value : outputs_ | std::views::drop(kFirstSlot))
      slots.push_back(value.get_ui());
    std::copy_n(slots.end() - 6, 3, planned.launch.block.begin());
    std::copy_n(slots.end() - 3, 3, planned.launch.grid.begin());
    slots.resize(slots.size() - 6);
    for (size_t i = 0; i < values_.size(); ++i)
      planned.settings.emplace_back(plan_.variables[i].setting).bits = values_[i].get_ui();
    return planned;
  }

 private:
  static constexpr size_t kFirstSlot = LaunchPlan::kBlocks + 3;
  size_t slot_count() const { return plan_.rules.outputs.size() - kFirstSlot; }

  const LaunchPlan& plan_;
  std::vector<BigInt> values_;
  std::vector<BigInt> outputs_;
  /// The variable that is left to make the size fit.
  std::optional<size_t> sizing_;
};

}  // namespace

bool PlannedLaunch::is_large() const {
  double threads = 1;
  for (size_t i = 0; i < 3; ++i) threads *= static_cast<double>(launch.block[i]) * launch.grid[i];
  return size > kLargestWhole || threads > 2 * kLargestWhole;
}

PlannedLaunch plan_launch(const LaunchPlan& plan, const Layout& layout, uint64_t length) {
  for (std::vector<Setting> given = layout.launch;; given.pop_back()) {
    Planner planner(plan, given);
    if (planner.fit(layout.element + length)) return planner.result();
    if (!given.empty()) continue;
    // The plan's own launch is valid.
    for (const LaunchPlan::Variable& variable : plan.variables) given.push_back(variable.setting);
    Planner usual(plan, given);
    usual.is_valid();
    return usual.result();
  }
}

}  // namespace modcheck
