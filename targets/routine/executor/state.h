#pragma once

#include <llvm/ADT/MapVector.h>

#include <map>
#include <optional>

#include "targets/routine/executor/memory.h"
#include "targets/routine/executor/operations.h"

namespace modcheck {

struct PendingStore {
  Term is_made;
  Term value;
};

/// Everything that the executor knows at one point of a function.
struct IrState {
  IrState(Term reached_when, AddressSpace& addresses)
      : reached(reached_when), memory(addresses), space(&addresses) {}

  /// Joins two states that no input reaches both of.
  static void merge(std::optional<IrState>& merged, IrState state);

  // Each access returns the condition under which it stayed inside a live object.
  Term load(Term address, llvm::Type* type, Lanes& lanes) const;
  Term store(Term address, llvm::Type* type, std::span<const Term> lanes);
  Term copy(Term destination, Term source, Term size);
  Term fill(Term destination, Term byte, Term size);

  /// False where the access is known to miss the live object that `base` points into, or to be
  /// misaligned in it.
  Term is_in_object(Term base, Term address, Term size, Term alignment) const;
  /// False where the comparison may depend on where the two objects lie.
  Term can_compare(Term one, Term other, bool is_equality) const;
  /// Either way, the object's contents are gone.
  void set_alive(uint64_t object, bool is_alive);

  Term reached;
  /// In the order of insertion, so that the same code always gives the same formula.
  llvm::MapVector<const llvm::Value*, Lanes> registers;
  Memory memory;
  /// The stores in buffers that the Outside has yet to settle, by the node of each one's place.
  std::map<Ref, PendingStore> stores;
  AddressSpace* space;

 private:
  /// Takes the other state's values where `condition` holds.
  void absorb(const IrState& other, Term condition);
  Term load_bytes(Term address, uint64_t size, Term& value) const;
  Term store_bytes(Term address, Term value);
};

}  // namespace modcheck
