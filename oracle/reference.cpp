#include "oracle/reference.h"

#include <cmath>

#include "oracle/value.h"

namespace modcheck {
namespace {

__int128 integer_result(Operation op, __int128 a, __int128 b) {
  if (b == 0) return 0;
  __int128 q = a / b;
  const __int128 r = a % b;
  if (r != 0) {
    const bool negative_quotient = (a < 0) != (b < 0);
    const bool floors = op == Operation::FloorDiv || op == Operation::FloorMod;
    const bool euclidean = op == Operation::EuclidDiv || op == Operation::EuclidMod;
    if (floors && negative_quotient) --q;
    if (op == Operation::CeilDiv && !negative_quotient) ++q;
    if (euclidean && r < 0) q += b < 0 ? 1 : -1;
  }
  return is_remainder(op) ? a - q * b : q;
}

double float_result(Operation op, double a, double b) {
  const double r = std::fmod(a, b);
  if (op == Operation::TruncMod) return r;
  const bool other_side = r != 0 && (r < 0) != (b < 0);
  if (op == Operation::FloorMod) {
    if (r == 0) return std::copysign(0.0, b);
    return other_side ? r + b : r;
  }
  if (b == 0) return a / b;
  // Python's `//` is not the exact floor: it rounds this nearly whole quotient.
  const double q = (a - r) / b - (other_side ? 1 : 0);
  if (q == 0) return std::copysign(0.0, a / b);
  const double whole = std::floor(q);
  return q - whole > 0.5 ? whole + 1 : whole;
}

}  // namespace

bool is_exceptional(Operation op, Type type, Pair pair) {
  if (magnitude(type, pair.b) == 0) return true;
  return is_signed(type) && !is_remainder(op) && pair == Pair{sign_bit(type), all_ones(type)};
}

Bits reference(Operation op, Type type, Pair pair) {
  if (is_float(type)) {
    return from_double(type, float_result(op, to_double(type, pair.a), to_double(type, pair.b)));
  }
  const __int128 result = is_signed(type)
                              ? integer_result(op, to_signed(type, pair.a), to_signed(type, pair.b))
                              : integer_result(op, pair.a, pair.b);
  return static_cast<Bits>(result) & all_ones(type);
}

}  // namespace modcheck
