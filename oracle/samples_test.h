#pragma once

#include <random>

#include "oracle/batch.h"
#include "oracle/operation.h"
#include "oracle/value.h"

namespace modcheck {

/// A value that is often near zero, a power of two, or either end of its type.
inline Bits sample_bits(Type type, std::mt19937_64& random) {
  const auto choose = [&](uint64_t count) { return random() % count; };
  const Bits top = is_float(type) ? infinity(type) : sign_bit(type);
  const std::array<Bits, 6> centres{
      random(), random() >> choose(64),         0,
      top,      Bits{1} << choose(width(type)), from_int(type, static_cast<int64_t>(choose(40)))};
  const Bits bits = centres[choose(centres.size())] + choose(2) - choose(2);
  return choose(2) == 0 ? bits & all_ones(type) : negated(type, bits & all_ones(type));
}

inline Batch sample_batch(Type type, size_t size) {
  std::mt19937_64 random(size);
  Batch batch(type);
  batch.resize(size);
  for (size_t i = 0; i < size; ++i)
    batch.set(i, {sample_bits(type, random), sample_bits(type, random)});
  return batch;
}

/// Calls `visit` with each operation at each type that it exists at.
template <class Visit>
void for_each_contract(Visit visit) {
  for (const Type type : all_of<Type>()) {
    for (const Operation op : all_of<Operation>()) {
      if (exists_at(op, type)) visit(op, type);
    }
  }
}

}  // namespace modcheck
