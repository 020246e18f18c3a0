#include "targets/kernel/kernel_model.h"

#include <bit>

#include "oracle/formula/terms.h"
#include "oracle/obligations.h"

namespace modcheck {

KernelModel::KernelModel(KernelSignature signature, Contract contract,
                         std::optional<Binding> binding, const std::map<uint32_t, Bits>& pinned)
    : signature(std::move(signature)),
      contract(std::move(contract)),
      binding(std::move(binding)),
      values(slots.count()) {
  const std::vector<Parameter>& parameters = this->signature.interface.parameters;
  values[slots.size()] = zext(model.add(Unknown::Role::Place, kSizeWidth).term, 64);
  for (uint32_t slot = 0; slot < slots.size(); ++slot) {
    if (slot < parameters.size() && parameters[slot].is_array) continue;
    values[slot] = pinned.contains(slot)
                       ? model.builder.constant(width(slots.type(slot)), pinned.at(slot))
                       : add_number(slot);
  }
  for (uint32_t slot = 0; slot < parameters.size(); ++slot) {
    if (parameters[slot].is_array) add_base(slot);
  }
  const std::optional<uint32_t> b = this->binding ? this->binding->b : std::nullopt;
  if (b && !parameters[*b].is_array) {
    scalar_divisor_ = values[*b];
    // Even a thread that has no element gets a divisor that some dividend suits.
    if (!scalar_divisor_.constant()) {
      const Term dividend = model
                                .add(Unknown::Role::Operand, width(this->contract.type),
                                     is_signed(this->contract.type))
                                .term;
      model[scalar_divisor_].role = Unknown::Role::Operand;
      model[scalar_divisor_].fact =
          Obligations(this->contract, dividend, scalar_divisor_).in_domain();
    }
  }
  first_own_input_ = model.builder.input_count();
  for (size_t i = 0; i < 3; ++i) {
    thread[i] = add_place(values[slots.block(i)], std::bit_width(kMostThreadsInBlock - 1));
    block[i] = add_place(values[slots.grid(i)],
                         std::bit_width(promises_of(this->signature.platform).most_blocks));
  }
}

/// A narrow input gives the solver its range for free.
Term KernelModel::add_number(uint32_t slot) {
  const Type type = slots.type(slot);
  if (slot >= slots.block(0)) {
    const uint32_t most =
        slot < slots.grid(0) ? kMostThreadsInBlock : promises_of(signature.platform).most_blocks;
    return zext(model.add(Unknown::Role::Place, std::bit_width(most)).term, 32);
  }
  const KernelSignature::Detail& detail = signature.details[slot];
  if (detail.length_unit != 0) {
    const uint32_t lanes = std::max<uint32_t>(detail.length_unit / byte_size(contract.type), 1);
    return resize(lanes == 1 ? size() : apply(Op::UDiv, size(), size().like(lanes)), width(type));
  }
  Unknown& unknown = model.add(Unknown::Role::Input, detail.is_truth ? 1 : width(type),
                               is_signed(type) && !detail.is_truth);
  unknown.type = type;
  return zext(unknown.term, width(type));
}

void KernelModel::add_base(uint32_t parameter) {
  const Term base = values[parameter] = model.add(Unknown::Role::Place, 64).term;
  const Term bytes = size() * base.like(byte_size(contract.type));
  Term fact = ~ult(base, base.like(two_to(16))) & ult(base, base.like(two_to(60))) &
              eq(base & base.like(byte_size(contract.type) - 1), 0);
  for (uint32_t other = 0; other < parameter; ++other) {
    if (signature.interface.parameters[other].is_array)
      fact = fact & (~ult(base, values[other] + bytes) | ~ult(values[other], base + bytes));
  }
  model[base].fact = fact;
}

Term KernelModel::add_place(Term extent, int width) {
  if (extent.is(1)) return extent.like(0);
  if (const std::optional<BigInt> count = extent.constant())
    width = std::bit_width(count->get_ui() - 1);
  Unknown& place = model.add(Unknown::Role::Place, width);
  place.fact = ult(zext(place.term, 32), extent);
  return zext(place.term, 32);
}

const KernelModel::Element& KernelModel::element_at(Term index) {
  const auto [place, is_new] = elements.try_emplace(index.ref());
  Element& element = place->second;
  if (!is_new) return element;
  const Type type = contract.type;
  const auto operand = [&](const char* array) {
    Unknown& unknown = model.add(Unknown::Role::Operand, width(type), is_signed(type));
    unknown.memory = array;
    unknown.offset = index;
    return unknown.term;
  };
  element = {index, operand("a"), scalar_divisor_};
  if (element.b == Term())
    element.b = contract.divisor ? element.a.like(*contract.divisor) : operand("b");
  model[element.a].fact = Obligations(contract, element.a, element.b).in_domain();
  if (element.b != scalar_divisor_ && !element.b.constant())
    model[element.b].fact = model[element.a].fact;
  return element;
}

bool KernelModel::reads_operand(Term term) {
  return std::ranges::any_of(
      inputs_of({term}), [&](Term input) { return model[input].role == Unknown::Role::Operand; });
}

bool KernelModel::is_uniform(Term input) const {
  return input.node().index < first_own_input_ || later_uniforms_.contains(input.ref());
}

Term KernelModel::add_uniform(int width) {
  const Term input = model.add(Unknown::Role::Place, width).term;
  make_uniform(input);
  return input;
}

Formula KernelModel::work() const {
  std::vector<Term> terms;
  for (const Access& write : writes)
    terms.insert(terms.end(), {write.reached, write.index, write.value});
  return model.builder.extract(terms);
}

Term KernelModel::number(uint32_t slot) const {
  return extend(values[slot], kUnbounded, is_signed(slots.type(slot)));
}

}  // namespace modcheck
