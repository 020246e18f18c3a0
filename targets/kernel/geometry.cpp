#include "targets/kernel/geometry.h"

#include <algorithm>
#include <ranges>

#include "oracle/formula/terms.h"
#include "targets/kernel/monomial.h"

namespace modcheck {

Geometry::Geometry(KernelModel& kernel) : kernel_(kernel) {
  std::vector<std::pair<long, bool>> ranks;
  std::vector<Term> terms;
  for (const KernelModel::Access& write : kernel.writes) {
    const IndexForm& form = forms_.emplace_back(form_of(kernel, write.index));
    const Term reached = through_loops(kernel, write.reached);
    terms.insert(terms.end(), {reached, through_loops(kernel, write.index)});
    const bool starts = form.falls || typical_value(kernel, form.first) == 0;
    const auto has_digit = [&](Term block) { return form.digit_of(block) != nullptr; };
    ranks.emplace_back(std::ranges::count_if(kernel.block, has_digit),
                       starts && typical_value(kernel, reached) != 0);
  }
  main_ = forms_.at(std::ranges::max_element(ranks) - ranks.begin());
  inputs_ = inputs_of(terms);
}

std::optional<Term> Geometry::stride(size_t dimension) const {
  const IndexForm::Digit* digit = main_.digit_of(kernel_.block[dimension]);
  return digit == nullptr ? std::nullopt : std::optional(digit->weight);
}

std::optional<Term> Geometry::span(size_t dimension) const {
  const IndexForm::Digit* own = main_.digit_of(kernel_.block[dimension]);
  std::optional<Term> least;
  for (const IndexForm::Digit& heavier : main_.digits) {
    if (&heavier == own) break;
    for (size_t other = 0; other < 3; ++other) {
      const bool is_across = &heavier == main_.digit_of(kernel_.block[other]) ||
                             &heavier == main_.digit_of(kernel_.thread[other]);
      if (other != dimension && is_across) least = heavier.weight;
    }
  }
  return least;
}

bool Geometry::takes_any_grid(size_t dimension) const {
  const std::vector<Term> count = inputs_of({kernel_.values[kernel_.slots.grid(dimension)]});
  const auto adapts = [&](const IndexForm::Digit& digit) {
    return std::ranges::contains(inputs_of({digit.weight}), count[0]);
  };
  return !count.empty() && std::ranges::any_of(main_.digits, adapts);
}

std::optional<uint32_t> Geometry::tiling_block(size_t dimension) const {
  const IndexForm::Digit* own = main_.digit_of(kernel_.thread[dimension]);
  const auto is_read = [&](Term input) { return std::ranges::contains(inputs_, input); };
  if (own == nullptr || !own->weight.constant() ||
      std::ranges::any_of(inputs_of({kernel_.values[kernel_.slots.block(dimension)]}), is_read))
    return std::nullopt;
  std::optional<BigInt> room;
  const auto bound_by = [&](Term distance) {
    const std::optional<BigInt> next = distance.constant();
    if (next && *next >= own->typical) room = std::min(room.value_or(*next), *next);
  };
  for (const IndexForm::Digit& digit : main_.digits) {
    if (&digit != own) bound_by(digit.weight);
  }
  for (const IndexForm& form : forms_) bound_by(LinearForm(form.first - main_.first).term());
  // Blocks of one thread are what a forgotten factor looks like.
  if (!room || *room < 2 * own->typical) return std::nullopt;
  return std::min<BigInt>(*room / own->typical, KernelModel::kMostThreadsInBlock).get_ui();
}

Term Geometry::launch_extent() const {
  const Slots& slots = kernel_.slots;
  std::optional<Term> extent;
  for (const IndexForm& form : forms_) {
    Term last = form.first + form.first.like(1);
    for (size_t i = 0; i < 3 && !form.falls; ++i) {
      for (const auto& [place, count] :
           {std::pair{kernel_.thread[i], slots.block(i)}, {kernel_.block[i], slots.grid(i)}}) {
        if (const IndexForm::Digit* digit = form.digit_of(place))
          last = last + expanded_product(kernel_.number(count) - last.like(1), digit->weight);
      }
    }
    last = LinearForm(last).term();
    const std::optional<BigInt> gain =
        extent ? LinearForm(last - *extent).term().constant() : BigInt(1);
    extent = !gain ? maximum(*extent, last, true) : *gain > 0 ? last : *extent;
  }
  return extent.value();
}

}  // namespace modcheck
