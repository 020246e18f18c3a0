#pragma once

#include <string>
#include <vector>

#include "fuzz/check/spec.h"
#include "fuzz/inputs/random.h"
#include "targets/process/scratch_folder.h"

namespace modcheck {

/// An implementation in C++ that needs no header: the body of `T f(T a, T b)`, where `U` is the
/// unsigned type of `T`'s size and `BITS` its width.
struct Original {
  Operation op = Operation::FloorMod;
  Type type = Type::I32;
  std::string body;

  std::string source() const;
};

/// Correct implementations, at each of these integer types that they suit.
std::vector<Original> originals(const std::vector<Type>& types);

/// Changes one operator, operand or number.
Original mutate_tokens(Original original, Random& random);

/// Writes the source under `scratch`.
Request spec_of(const Original& original, ScratchFolder& scratch);

}  // namespace modcheck
