#include "targets/routine/kernel/kernel_outside.h"

#include <algorithm>
#include <bit>

#include "oracle/formula/rewriting.h"
#include "targets/routine/executor/executor.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/kernel/launch_registers.h"

namespace modcheck {

namespace {

class KernelOutside : public Outside {
 public:
  explicit KernelOutside(KernelModel& kernel)
      : Outside(Loops::AbstractedOverBuffers),
        kernel_(kernel),
        builder_(kernel.model.builder),
        element_size_(byte_size(kernel.contract.type)) {
    passes_over_gaps = true;
  }

  Lanes call(const llvm::CallBase& call, const std::vector<Lanes>& arguments,
             IrState& state) override {
    const llvm::StringRef name = call.getCalledFunction()->getName();
    const auto number = [&](size_t i) { return arguments.at(i).at(0).constant().value().get_ui(); };
    if (name == kBarrier) throw Unmodelled("waits at a barrier");
    if (name == kMayAccess)
      return {may_access(state, arguments[0][0], arguments[1][0], number(2), number(3) != 0)};
    if (name != kReadRegister) return Outside::call(call, arguments, state);
    const size_t dimension = number(0) % 3;
    const std::array registers{kernel_.thread[dimension], kernel_.block[dimension],
                               kernel_.values[kernel_.slots.block(dimension)],
                               kernel_.values[kernel_.slots.grid(dimension)]};
    return {registers.at(number(0) / 3)};
  }

  uint64_t element_size(Term /*base*/) const override { return element_size_; }

  Term load(const IrState& state, Term base, Term offset, uint64_t size) override {
    const uint32_t array = array_at(base);
    kernel_.arrays_read.insert(array);
    Lanes elements;
    for (const Term index : indices_of(offset, size))
      elements.push_back(load_element(state, array, index));
    return join_bits(elements);
  }

  void store(IrState& state, Term base, Term offset, Term value) override {
    const uint32_t array = array_at(base);
    kernel_.arrays_written.insert(array);
    if (kernel_.binding && array != kernel_.binding->out) return;
    int low = 0;
    for (const Term index : indices_of(offset, value.width() / 8)) {
      const Term element = bit_field(value, std::exchange(low, low + width(kernel_.contract.type)),
                                     width(kernel_.contract.type));
      state.stores[index.ref()] = {builder_.boolean(true), element};
      if (!is_trial) kernel_.touches.push_back({state.reached, index, open_loops, stage, element});
    }
  }

  void settle(IrState& state) override {
    for (const auto& [index, store] : std::exchange(state.stores, {})) {
      if (!is_trial)
        kernel_.writes.push_back(
            {state.reached & store.is_made, {&builder_, index}, open_loops, stage, store.value});
    }
  }

  Term is_aligned(Term base, Term offset, uint64_t alignment) override {
    const auto is_multiple = [](Term x, uint64_t of) {
      return LinearForm(x).divided_by(of) ? x.builder().boolean(true) : eq(x & x.like(of - 1), 0);
    };
    if (alignment <= element_size_) return is_multiple(offset, alignment);
    if (kernel_.signature.binding || alignment > kAllocationAlignment)
      return is_multiple(base + offset, alignment);
    return is_multiple(offset, alignment) | ~is_multiple(base, kAllocationAlignment);
  }

  std::optional<Term> buffer_for(const llvm::GlobalVariable& global) override {
    return global.getAddressSpace() == kSharedSpace
               ? std::optional(builder_.input(AddressSpace::kPointerWidth))
               : std::nullopt;
  }

  bool reads_result() const { return reads_result_; }

 private:
  std::optional<uint32_t> find_array(Term base) const {
    const auto found = std::ranges::find(kernel_.values, base);
    return found == kernel_.values.end() ? std::nullopt
                                         : std::optional<uint32_t>(found - kernel_.values.begin());
  }

  uint32_t array_at(Term base) const {
    if (const std::optional<uint32_t> array = find_array(base)) return *array;
    throw Unmodelled("uses shared memory");
  }

  /// Equal sums give one node, however the code groups them.
  Term index_at(Term offset) const {
    const std::optional<LinearForm> index = LinearForm(offset).divided_by(element_size_);
    return index ? index->term()
                 : apply(Op::LShr, offset, offset.like(std::countr_zero(element_size_)));
  }

  std::vector<Term> indices_of(Term offset, uint64_t size) const {
    if (size % element_size_ != 0) throw Unmodelled("reads or writes a part of an element");
    std::vector<Term> indices;
    indices.reserve(size / element_size_);
    for (uint64_t i = 0; i < size / element_size_; ++i)
      indices.push_back(LinearForm(index_at(offset) + offset.like(i)).term());
    return indices;
  }

  Term may_access(const IrState& state, Term address, Term size, uint64_t alignment, bool writes) {
    const std::optional<AddressSpace::InBuffer> place = state.space->in_buffer(address);
    const std::optional<uint32_t> array = place ? find_array(place->base) : std::nullopt;
    if (!array || !kernel_.binding) return builder_.boolean(true);
    const Binding& binding = *kernel_.binding;
    if (writes && array != binding.out && !std::ranges::contains(binding.spares, *array))
      return eq(size, 0);
    const Term index = index_at(place->offset);
    const Term count =
        apply(Op::UDiv, size + size.like(element_size_ - 1), size.like(element_size_));
    const Term has_room =
        count.is(1) ? builder_.boolean(true) : ~ult(kernel_.size() - index, count);
    // An access that straddles two elements is none of the model's.
    const Term is_inside = ult(index, kernel_.size()) & has_room &
                           is_aligned(place->base, place->offset, element_size_);
    return (eq(size, 0) | is_inside) & is_aligned(place->base, place->offset, alignment);
  }

  Term load_element(const IrState& state, uint32_t array, Term index) {
    const std::optional<Binding>& binding = kernel_.binding;
    Term value = binding && array == binding->b ? kernel_.element_at(index).b
                 : !binding || array == binding->a
                     ? kernel_.element_at(index).a
                     : kernel_.model.add_opaque(width(kernel_.contract.type),
                                                "the result before it is written");
    if (!binding || array != binding->out) return value;
    reads_result_ = true;
    if (!is_trial) kernel_.touches.push_back({state.reached, index, open_loops, stage});
    const auto own = state.stores.find(index.ref());
    return own == state.stores.end() ? value
                                     : select(own->second.is_made, own->second.value, value);
  }

  KernelModel& kernel_;
  Builder& builder_;
  uint64_t element_size_;
  bool reads_result_ = false;
};

}  // namespace

void execute_kernel(const llvm::Module& module, SiteMaker& sites, bool checks_types,
                    KernelModel& kernel) {
  KernelOutside outside(kernel);
  Executor executor(module, kernel.model, outside, sites, checks_types);
  std::vector<Lanes> arguments;
  for (const auto& [i, parameter] : llvm::enumerate(kernel.signature.interface.parameters)) {
    if (parameter.is_array) executor.space().add_buffer(kernel.values[i]);
    arguments.push_back({kernel.values[i]});
  }
  executor.run(*module.getFunction(kEntry), arguments);
  kernel.checks = executor.checks();
  kernel.checks.append_range(executor.doubts().checks());
  kernel.loops = find_counters(kernel.model, executor.loops());
  if (!outside.reads_result()) kernel.touches.clear();
}

}  // namespace modcheck
