#pragma once

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GlobalVariable.h>

#include <map>
#include <optional>
#include <set>

#include "oracle/formula/terms.h"
#include "targets/routine/executor/outside.h"

namespace modcheck {

/// The objects that the lifted code can point to. An address is a 64-bit term: the object's number
/// times 2^32, plus an offset. An address in a buffer is its base plus an offset.
class AddressSpace {
 public:
  static constexpr int kPointerWidth = 64;
  /// Above any real address, so that no buffer meets an object.
  static constexpr uint64_t kFirstObject = uint64_t{1} << 62;

  struct Place {
    Term condition;
    uint64_t address = 0;
  };

  struct InBuffer {
    Term base;
    Term offset;
  };

  AddressSpace(Builder& builder, const llvm::DataLayout& layout, Outside& outside)
      : outside(outside), builder_(builder), layout_(layout) {}

  /// Makes an input the address of memory that the Outside holds.
  void add_buffer(Term base) { buffer_places_[base.ref()] = InBuffer{base, base.like(0)}; }
  /// Set if the address is plainly a buffer's base and an offset.
  std::optional<InBuffer> in_buffer(Term address);
  /// The start of the one buffer or variable that a value points into, or else 0.
  Term anchor_of(Term value);

  const llvm::DataLayout& layout() const { return layout_; }

  Term allocate(uint64_t size, uint64_t alignment);
  /// Throws Unmodelled for a global that may change between calls.
  Term address_of(const llvm::GlobalVariable& global);
  /// Ends the life of the object at this address.
  void release(Term address) { object_at(address.constant().value().get_ui())->size = 0; }

  /// The places that an access of `size` bytes may go to. Where none of their conditions holds, the
  /// access is out of bounds or is not understood.
  std::vector<Place> resolve(Term address, uint64_t size);

  /// Where a state's memory has a byte that is 1 while the object at this address is dead.
  static uint64_t death_mark(uint64_t address);
  static Term have_one_object(Term one, Term other);
  uint64_t size_of_object(uint64_t address) { return object_at(address)->size; }
  uint64_t alignment_of_object(uint64_t address) { return object_at(address)->alignment; }
  /// The starts of the objects that an address may be built from.
  std::set<uint64_t> objects_behind(Term address);

  /// What a byte holds before anything is stored in it.
  Term initial_byte(uint64_t address);
  bool is_writable(uint64_t address);
  /// False where the value would change if the bytes that were never set were zeros.
  Term is_set(Term value);
  /// Makes a new input count as never set, unless the value that it stands for plainly is.
  void take_unset_bytes(Term input, Term value) {
    if (!is_set(value).is(1)) zeroed_[input.ref()] = input.like(0);
  }

  /// An address's bits here are not those of a real run, so no number may be made of them.
  void note_pointer(Term address, uint64_t size);
  bool may_hold_pointer(Term address, uint64_t size);

  Outside& outside;
  size_t buffer_stores = 0;
  /// One more than the number of the newest input that the place of a read in a buffer depends on.
  uint32_t inputs_in_reads = 0;

 private:
  struct Object {
    uint64_t size = 0;
    uint64_t alignment = 1;
    const llvm::GlobalVariable* global = nullptr;
  };

  Object* object_at(uint64_t address);
  void find_bases(Term address, int depth, std::map<uint64_t, bool>& bases, bool exact);

  Builder& builder_;
  const llvm::DataLayout& layout_;
  std::vector<Object> objects_;
  std::map<const llvm::GlobalVariable*, Term> globals_;
  std::map<uint64_t, Term> open_bytes_;
  /// By node: the same, with zeros for the open bytes.
  std::map<Ref, Term> zeroed_;
  std::set<uint64_t> pointer_bytes_;
  std::map<Ref, std::optional<InBuffer>> buffer_places_;
};

/// What has been stored along one path, as whole values where that is possible.
class Memory {
 public:
  explicit Memory(AddressSpace& space) : space_(&space) {}

  Term load(uint64_t address, uint64_t size) const;
  void store(uint64_t address, Term value);
  /// The size of the value that was stored at exactly this address, or 1.
  uint64_t piece_size(uint64_t address) const;
  void erase(uint64_t address, uint64_t size);
  bool may_point_into(uint64_t object) const;

  /// Takes the other memory's contents where `condition` holds.
  void absorb(const Memory& other, Term condition);
  /// The address and the size of each value that the two do not agree on.
  std::vector<std::pair<uint64_t, uint64_t>> differences(const Memory& other) const;

 private:
  AddressSpace* space_;
  std::map<uint64_t, Term> cells_;
};

}  // namespace modcheck
