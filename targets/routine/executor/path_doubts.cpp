#include "targets/routine/executor/path_doubts.h"

#include <llvm/IR/Instructions.h>

namespace modcheck {

void PathDoubts::require(const IrState& state, const llvm::Instruction& place, Term holds,
                         const char* otherwise) {
  const Term fails = state.reached & ~holds;
  const Outside& outside = state.space->outside;
  if (fails.is(0) || outside.is_trial) return;
  const SiteId site = sites_.add(Hazard::Unmodelled, otherwise, place);
  checks_.push_back({fails, fails.builder().constant(kSiteWidth, site), outside.stage});
  some_cause_ = otherwise;
}

void PathDoubts::use(const IrState& state, const llvm::Instruction& user, Term value) {
  require(state, user, state.space->is_set(value), "may use memory that was never set");
}

void PathDoubts::step(const IrState& state, const llvm::Instruction& element, Term from, Term to) {
  // Kernels commonly compute an address in a buffer before they test the index.
  if (from == to || state.space->in_buffer(from)) return;
  const Term stays = state.is_in_object(from, to, to.like(0), to.like(1)) & ~eq(from, 0);
  require(state, element, stays | eq(from, to), "may compute an address outside its object");
}

void PathDoubts::index(const IrState& state, const llvm::Instruction& element, Term index,
                       uint64_t length, Term to) {
  if (state.space->in_buffer(to)) return;
  const Term wide = resize(index, to.width(), true);
  // The end of a whole object is no way into a neighbour.
  require(state, element,
          ult(wide, wide.like(length)) | ~state.is_in_object(to, to, to.like(1), to.like(1)),
          "may point past an array, into the rest of a larger object");
}

void PathDoubts::access(const IrState& state, const llvm::Instruction& load_or_store,
                        Term address) {
  const Access access{llvm::MemoryLocation::get(&load_or_store),
                      llvm::isa<llvm::StoreInst>(load_or_store)};
  for (const uint64_t object : state.space->objects_behind(address)) {
    if (state.space->alignment_of_object(object) <
        llvm::getLoadStoreAlignment(&load_or_store).value())
      require(state, load_or_store, ~AddressSpace::have_one_object(address, address.like(object)),
              "may make an access that needs more alignment than its variable has");
  }
  const llvm::MDNode* type = access.place.AATags.TBAA;
  if (!checks_types_ || type == nullptr) return;
  const auto conflicts = [&](const auto& earlier) {
    return (access.writes || earlier.second.writes) &&
           metadata_.keeps_apart(access, earlier.second);
  };
  const uint64_t size = access.place.Size.getValue().getFixedValue();
  // Any two accesses to one buffer may meet, so it counts as one byte, below every object's.
  const auto buffer = state.space->in_buffer(address);
  const std::vector<AddressSpace::Place> places =
      buffer
          ? std::vector<AddressSpace::Place>{{address.builder().boolean(true), buffer->base.ref()}}
          : state.space->resolve(address, size);
  for (const AddressSpace::Place& place : places) {
    bool is_pun = false;
    for (uint64_t byte = place.address; byte < place.address + (buffer ? 1 : size); ++byte) {
      auto& known = typed_accesses_[byte];
      is_pun |= llvm::any_of(known, conflicts);
      known.insert({type, access}).first->second.writes |= access.writes;
    }
    if (is_pun)
      require(state, load_or_store, ~place.condition,
              "uses one object as two types, which only -fno-strict-aliasing defines");
  }
}

void PathDoubts::pass(const IrState& state, const llvm::Instruction& call, Term pointer,
                      llvm::AttributeSet promises) {
  const uint64_t alignment = promises.getAlignment().valueOrOne().value();
  const auto buffer = state.space->in_buffer(pointer);
  Term holds = buffer ? state.space->outside.is_aligned(buffer->base, buffer->offset, alignment)
                      : eq(pointer & pointer.like(alignment - 1), 0);
  for (const uint64_t object : state.space->objects_behind(pointer)) {
    if (state.space->alignment_of_object(object) < alignment ||
        (promises.hasAttribute(llvm::Attribute::Writable) && !state.space->is_writable(object)))
      holds = holds & ~AddressSpace::have_one_object(pointer, pointer.like(object));
  }
  require(state, call, holds, "may pass a pointer that is not aligned or writable as promised");
}

}  // namespace modcheck
