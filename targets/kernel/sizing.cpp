#include "targets/kernel/sizing.h"

#include <fmt/format.h>

#include <algorithm>

#include "oracle/errors.h"
#include "oracle/formula/terms.h"
#include "oracle/text.h"
#include "targets/kernel/assumption.h"
#include "targets/kernel/monomial.h"
#include "targets/kernel/size.h"

namespace modcheck {

namespace {

constexpr auto kWholeLaunch = "all that the launch writes";

}  // namespace

Sizing::Sizing(KernelModel& kernel, Prover& prover, const Geometry& geometry, Term limits,
               const std::string& given)
    : has_value(kernel.model.builder.boolean(true)),
      kernel_(kernel),
      slots_(kernel.slots),
      prover_(prover),
      geometry_(geometry),
      limits_(limits) {
  if (const std::string& stated = given.empty() ? kernel.signature.size : given; !stated.empty()) {
    const SizeTerms terms = size_expression(kernel, stated);
    has_value = terms.has_value;
    take(terms.size, stated);
    return;
  }
  const std::vector<uint32_t> bounding = bounding_slots(kernel);
  if (bounding.size() > 1)
    ask_for_size(fmt::format("several parameters bound what it writes: {}", names_of(bounding)));
  if (!bounding.empty()) {
    take_parameter(bounding_.emplace(bounding[0]));
  } else if (kernel.signature.arrays_have_length) {
    take_parameter(slots_.size());
  } else {
    take_constant_or_launch();
  }
}

void Sizing::confirm() {
  if (bounding_ && bounding_ != slots_.size()) require_no_multiple(*bounding_);
  if (text == kWholeLaunch) require_whole_launch();
}

Term Sizing::exact(const BigInt& value) const {
  return kernel_.model.builder.constant(kUnbounded, value);
}

std::string Sizing::names_of(const std::vector<uint32_t>& slots) const {
  std::vector<std::string> names;
  std::ranges::transform(slots, std::back_inserter(names),
                         [&](uint32_t each) { return "`" + slots_.name(each) + "`"; });
  return join(names, ", ");
}

void Sizing::ask_for_size(const std::string& why) const {
  throw InputError(fmt::format(
      "the size of {} is not clear: {}. Give the number of its elements with --size, over {}",
      kernel_.signature.label, why, slots_.listing()));
}

void Sizing::take(Term term, const std::string& spelling) {
  size = term;
  text = spelling;
  for (uint32_t each = 0; each < slots_.count(); ++each) {
    // Of several factors, the last is usually the one that threads run along.
    const bool is_length =
        each < slots_.block(0) && kernel_.signature.details[each].length_unit != 0;
    const std::vector<Term> own = inputs_of({kernel_.values[each]});
    if (!is_length && !own.empty() && std::ranges::contains(inputs_of({size}), own[0])) slot = each;
  }
}

void Sizing::take_parameter(uint32_t parameter) {
  const uint32_t lanes = parameter == slots_.size() ? 1 : common_lanes(kernel_);
  take(kernel_.number(parameter) * exact(lanes),
       parameter == slots_.size() ? "the buffers' length"
       : lanes == 1               ? slots_.name(parameter)
                                  : fmt::format("{} * {}", slots_.name(parameter), lanes));
}

/// A bound that narrowly misses a constant parameter is more likely a fault than the size.
void Sizing::take_constant(uint64_t bound) {
  const KernelSignature& signature = kernel_.signature;
  const auto is_near = [&](uint64_t number) {
    return number != signature.lanes_in_block && number - number / 4 <= bound &&
           bound - bound / 4 <= number;
  };
  const auto near = std::ranges::find_if(signature.built_in_numbers, is_near);
  if (near != signature.built_in_numbers.end() &&
      !std::ranges::contains(signature.built_in_numbers, bound))
    ask_for_size(
        fmt::format("it writes {} elements, and one of its constants is {}", bound, *near));
  take(exact(bound), std::to_string(bound));
}

void Sizing::require_no_multiple(uint32_t parameter) {
  // It is a multiple of any usual vector and block, unless its type is too small for that.
  const uint64_t count = std::min<uint64_t>(3 << 12, all_ones(slots_.type(parameter)) / 4 + 1);
  const uint64_t elements = count * common_lanes(kernel_);
  const Term rules = std::exchange(kernel_.model.given, limits_);
  // Blocks that lie far past the end may wrap, and no launch of this size has them.
  Term when = eq(kernel_.number(parameter), exact(count));
  for (const Term block : kernel_.block) when = when & ult(block, block.like(elements * 2));
  const bool is_other =
      prover_.find(when).found() && (may_write_from(kernel_, prover_, elements * 3 / 2 - 1, when) ||
                                     !may_write_from(kernel_, prover_, elements * 3 / 4, when));
  kernel_.model.given = rules;
  if (is_other)
    ask_for_size(fmt::format(
        "`{0}` bounds what it writes, but is not the number of elements (if it is meant to be, "
        "--size {0} shows the fault)",
        slots_.name(parameter)));
}

void Sizing::take_constant_or_launch() {
  const auto is_free = [&](uint32_t each) { return !kernel_.values[each].constant(); };
  kernel_.model.given = limits_;
  kernel_.breaches = count_passes(prover_, kernel_.loops);
  has_counted_loops = true;
  // The dimension whose blocks lie furthest apart takes up whatever the others leave.
  std::optional<size_t> outer;
  for (size_t i = 0; i < 3; ++i) {
    if (geometry_.stride(i) && is_free(slots_.grid(i)) && (!outer || !geometry_.span(i))) outer = i;
  }
  const bool is_bounded =
      !outer || !may_write_from(kernel_, prover_, 0, is_last_possible_block(*outer));
  const std::optional<uint64_t> bound =
      is_bounded ? constant_bound(kernel_, prover_) : std::nullopt;
  if (is_bounded && !bound) ask_for_size("nothing bounds what it writes");
  if (bound == 0)
    throw InputError(kernel_.signature.label +
                     " never writes its result: check --constant and --assume");
  const bool needs_threads =
      !outer && kernel_.loops.empty() && is_free(slots_.block(0)) && geometry_.uses_threads(0);
  if (bound && !needs_threads) return take_constant(*bound);

  if (!kernel_.idle_parameters.empty())
    ask_for_size(fmt::format("it never reads {}, and no other parameter bounds what it writes",
                             names_of(kernel_.idle_parameters)));
  if (const std::vector<uint32_t> placing = placing_parameters(kernel_); !placing.empty())
    ask_for_size("where it writes depends on " + names_of(placing));
  const Term extent = geometry_.launch_extent();
  if (!std::ranges::all_of(inputs_of({extent}),
                           [&](Term input) { return kernel_.is_uniform(input); }) ||
      !kernel_.loops.empty())
    ask_for_size("where it writes depends on more than the launch");
  take(bound ? minimum(extent, exact(*bound), true) : extent, kWholeLaunch);
  slot = outer ? slots_.grid(*outer) : slots_.block(0);
}

/// That size is a guess from the strides. In a small launch, no index has wrapped.
void Sizing::require_whole_launch() {
  for (const KernelModel::Access& write : kernel_.writes) {
    const Term is_past = write.reached & ~ult(write.index, kernel_.size()) & ~negative(write.index);
    if (prover_.find(is_past & ult(kernel_.size(), kernel_.size().like(1 << 12))).found())
      ask_for_size("its indices are no simple sum of the thread's place");
  }
}

Term Sizing::is_last_possible_block(size_t dimension) const {
  const KernelSignature& signature = kernel_.signature;
  const Term next = zext(kernel_.block[dimension], kUnbounded) + exact(2);
  const Term in_block = signature.lanes_in_block != 0 ? exact(signature.lanes_in_block)
                                                      : kernel_.number(slots_.block(dimension));
  return slt(exact(promises_of(signature.platform).most_blocks), next) |
         slt(exact(two_to(KernelModel::kDimensionBits)), expanded_product(next, in_block));
}

}  // namespace modcheck
