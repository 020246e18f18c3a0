#include "targets/routine/executor/state.h"

#include <llvm/IR/DerivedTypes.h>

#include "oracle/formula/rewriting.h"
#include "targets/routine/executor/executor.h"
#include "targets/routine/executor/limits.h"

namespace modcheck {
namespace {

constexpr uint64_t kLargestTransfer = 4096;

struct Field {
  uint64_t offset = 0;
  int width = 0;
  bool is_pointer = false;

  uint64_t size() const { return (width + 7) / 8; }
};

void add_fields(const llvm::DataLayout& layout, llvm::Type* type, uint64_t offset,
                std::vector<Field>& fields) {
  if (type->isScalableTy() || layout.getTypeAllocSize(type) > kLargestTransfer) {
    throw Unmodelled("moves a very large value");
  }
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements(); ++i) {
      add_fields(layout, record->getElementType(i),
                 offset + layout.getStructLayout(record)->getElementOffset(i), fields);
    }
  } else if (type->isArrayTy()) {
    llvm::Type* element = type->getArrayElementType();
    for (uint64_t i = 0; i < type->getArrayNumElements(); ++i) {
      add_fields(layout, element, offset + i * layout.getTypeAllocSize(element), fields);
    }
  } else if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    const int width = scalar_width(type);
    if (width % 8 != 0) throw Unmodelled("keeps a vector of bits in memory");
    for (uint64_t i = 0; i < vector->getNumElements(); ++i)
      fields.push_back({offset + i * width / 8, width, type->isPtrOrPtrVectorTy()});
  } else {
    fields.push_back({offset, scalar_width(type), type->isPointerTy()});
  }
}

std::vector<Field> fields_of(const llvm::DataLayout& layout, llvm::Type* type) {
  std::vector<Field> fields;
  add_fields(layout, type, 0, fields);
  return fields;
}

uint64_t transfer_size(Term size) {
  const std::optional<BigInt> bytes = size.constant();
  if (!bytes || *bytes > kLargestTransfer)
    throw Unmodelled("copies a large or variable amount of memory");
  return bytes->get_ui();
}

}  // namespace

void IrState::merge(std::optional<IrState>& merged, IrState state) {
  if (state.reached.is(0)) return;
  if (!merged) {
    merged = std::move(state);
    return;
  }
  // The way that the two have in common tells them no more apart, and stays out of their values.
  const std::vector<Term> ours = conjuncts_of(merged->reached);
  const std::vector<Term> theirs = conjuncts_of(state.reached);
  std::vector<Term> common;
  std::ranges::set_intersection(ours, theirs, std::back_inserter(common), {}, &Term::ref,
                                &Term::ref);
  Builder& builder = state.reached.builder();
  const auto own_part = [&](const std::vector<Term>& all) {
    std::vector<Term> own;
    std::ranges::set_difference(all, common, std::back_inserter(own), {}, &Term::ref, &Term::ref);
    return conjunction(builder, own);
  };
  const Term is_theirs = own_part(theirs);
  const Term either = without_idle_parts(own_part(ours) | is_theirs);
  merged->absorb(state, is_theirs);
  merged->reached = conjunction(builder, common) & either;
}

void IrState::absorb(const IrState& other, Term condition) {
  for (const auto& [name, theirs] : other.registers) {
    const auto [place, is_new] = registers.insert({name, theirs});
    Lanes& ours = place->second;
    for (size_t i = 0; i < ours.size(); ++i) ours[i] = select(condition, theirs[i], ours[i]);
  }
  memory.absorb(other.memory, condition);
  const Term never = condition.like(0);
  for (const auto& [place, theirs] : other.stores) stores.try_emplace(place, never, theirs.value);
  for (auto& [place, ours] : stores) {
    const auto found = other.stores.find(place);
    const PendingStore theirs =
        found != other.stores.end() ? found->second : PendingStore{never, ours.value};
    ours = {without_idle_parts(select(condition, theirs.is_made, ours.is_made)),
            select(condition, theirs.value, ours.value)};
  }
}

Term IrState::can_compare(Term one, Term other, bool is_equality) const {
  // A buffer's base is an unknown, so whatever depends on it is tried at every address.
  if (space->in_buffer(one) || space->in_buffer(other))
    return one.builder().boolean(space->in_buffer(one) && space->in_buffer(other));
  const auto both_leave_room = [&](int bytes) {
    return is_in_object(one, one, one.like(bytes), one.like(1)) &
           is_in_object(other, other, one.like(bytes), one.like(1));
  };
  const auto is_in_own_object = [&](Term address) {
    Term holds = eq(address, 0);
    for (const uint64_t start : space->objects_behind(address))
      holds = holds | AddressSpace::have_one_object(address, one.like(start));
    return holds;
  };
  const auto may_be_constant = [&](Term address) {
    return !llvm::all_of(space->objects_behind(address),
                         [&](uint64_t start) { return space->is_writable(start); });
  };
  Term is_settled = AddressSpace::have_one_object(one, other);
  if (is_equality) is_settled = is_settled | eq(one, 0) | eq(other, 0);
  // Constants may share their bytes, and the end of one object may be the start of another.
  if (is_equality && !(may_be_constant(one) && may_be_constant(other)))
    is_settled = is_settled | both_leave_room(1);
  return is_settled & both_leave_room(0) & is_in_own_object(one) & is_in_own_object(other);
}

Term IrState::is_in_object(Term base, Term address, Term size, Term alignment) const {
  Term holds = base.builder().boolean(true);
  for (const uint64_t start : space->objects_behind(base)) {
    const Term room = base.like(space->size_of_object(start));
    const Term offset = address - base.like(start);
    const Term is_inside =
        ~ult(room, size) & ~ult(room - size, offset) & eq(offset & (alignment - base.like(1)), 0);
    const Term is_alive = eq(memory.load(AddressSpace::death_mark(start), 1), 0);
    const Term is_its_object =
        ult(base - base.like(start), base.like(AddressSpace::death_mark(start) - start));
    holds = holds & (~is_its_object | (is_inside & is_alive));
  }
  return holds;
}

void IrState::set_alive(uint64_t object, bool is_alive) {
  const bool was_dead = !memory.load(AddressSpace::death_mark(object), 1).is(0);
  // The new object has the old one's address, so such a pointer would pass for a good one.
  if (is_alive && was_dead && memory.may_point_into(object))
    throw Unmodelled("keeps a pointer to a variable from an earlier pass through its block");
  memory.erase(object, space->size_of_object(object));
  memory.store(AddressSpace::death_mark(object), reached.builder().constant(8, is_alive ? 0 : 1));
}

Term IrState::load_bytes(Term address, uint64_t size, Term& value) const {
  if (const auto place = space->in_buffer(address)) {
    for (const Term input : inputs_of({place->offset}))
      space->inputs_in_reads = std::max(space->inputs_in_reads, input.node().index + 1);
    value = space->outside.load(*this, place->base, place->offset, size);
    return address.builder().boolean(true);
  }
  Term valid = address.builder().boolean(false);
  value = address.builder().constant(static_cast<int>(8 * size), 0);
  for (const AddressSpace::Place& place : space->resolve(address, size)) {
    const Term here = memory.load(place.address, size);
    value = valid.is(0) ? here : select(place.condition, here, value);
    valid = valid | place.condition;
  }
  return valid;
}

Term IrState::store_bytes(Term address, Term value) {
  if (const auto place = space->in_buffer(address)) {
    ++space->buffer_stores;
    space->outside.store(*this, place->base, place->offset, value);
    return address.builder().boolean(true);
  }
  const uint64_t size = value.width() / 8;
  Term valid = address.builder().boolean(false);
  for (const AddressSpace::Place& place : space->resolve(address, size)) {
    if (!space->is_writable(place.address)) continue;
    memory.store(place.address, place.condition.is(1) ? value
                                                      : select(place.condition, value,
                                                               memory.load(place.address, size)));
    valid = valid | place.condition;
  }
  return valid;
}

Term IrState::load(Term address, llvm::Type* type, Lanes& lanes) const {
  Term valid = address.builder().boolean(true);
  for (const Field& field : fields_of(space->layout(), type)) {
    const Term place = address + address.like(field.offset);
    if (!field.is_pointer && space->may_hold_pointer(place, field.size()))
      throw Unmodelled(kReadsAddress);
    Term bytes;
    valid = valid & load_bytes(place, field.size(), bytes);
    lanes.push_back(trunc(bytes, field.width));
  }
  return valid;
}

Term IrState::store(Term address, llvm::Type* type, std::span<const Term> lanes) {
  Term valid = address.builder().boolean(true);
  auto lane = lanes.begin();
  for (const Field& field : fields_of(space->layout(), type)) {
    const Term place = address + address.like(field.offset);
    if (field.is_pointer && !space->in_buffer(*lane)) space->note_pointer(place, field.size());
    Term value = *lane++;
    // What fills the last byte is unspecified.
    if (const int spare = static_cast<int>(8 * field.size()) - field.width; spare > 0)
      value = concatenate(address.builder().input(spare), value);
    valid = valid & store_bytes(place, value);
  }
  return valid;
}

Term IrState::copy(Term destination, Term source, Term size) {
  const uint64_t total = transfer_size(size);
  const IrState before = *this;
  const auto buffer = space->in_buffer(space->in_buffer(source) ? source : destination);
  Term valid = source.builder().boolean(true);
  for (uint64_t offset = 0; offset < total;) {
    const Term from = source + source.like(offset);
    const uint64_t whole = buffer ? space->outside.element_size(buffer->base)
                                  : before.memory.piece_size(from.constant().value_or(0).get_ui());
    const uint64_t piece = std::min(whole, total - offset);
    const Term to = destination + source.like(offset);
    if (space->may_hold_pointer(from, piece)) space->note_pointer(to, piece);
    Term bytes;
    valid = valid & before.load_bytes(from, piece, bytes);
    valid = valid & store_bytes(to, bytes);
    offset += piece;
  }
  return valid;
}

Term IrState::fill(Term destination, Term byte, Term size) {
  Term valid = byte.builder().boolean(true);
  const auto buffer = space->in_buffer(destination);
  const uint64_t piece = buffer ? space->outside.element_size(buffer->base) : 1;
  const uint64_t total = transfer_size(size);
  for (uint64_t offset = 0; offset < total; offset += piece) {
    valid = valid & store_bytes(destination + destination.like(offset),
                                join_bits(Lanes(std::min(piece, total - offset), byte)));
  }
  return valid;
}

}  // namespace modcheck
