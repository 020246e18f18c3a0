#pragma once

#include "oracle/type.h"

namespace modcheck {

enum class Operation : uint8_t {
  FloorMod,
  FloorDiv,
  TruncMod,
  TruncDiv,
  CeilDiv,
  EuclidMod,
  EuclidDiv,
};

template <>
struct Names<Operation> {
  static constexpr auto kWhat = "operation";
  static constexpr std::array kNames{"floormod", "floordiv",  "truncmod", "truncdiv",
                                     "ceildiv",  "euclidmod", "eucliddiv"};
};

constexpr bool is_remainder(Operation op) {
  return op == Operation::FloorMod || op == Operation::TruncMod || op == Operation::EuclidMod;
}

constexpr bool exists_at(Operation op, Type type) {
  return !is_float(type) || op <= Operation::TruncMod;
}

/// Throws UnsupportedType unless the operation exists at the type.
void require_exists(Operation op, Type type);

}  // namespace modcheck
