#include <cstdint>

namespace lib {
inline unsigned mod(unsigned a, unsigned b) { return a % b; }
inline int mod(int a, int b) { return a % b; }
template <class T>
constexpr T div(const T& a, const T& b) {
  return a / b;
}
struct Math {
  static uint64_t rem(uint64_t a, uint64_t b) { return a % b; }
};
}  // namespace lib
inline long mixed(long a, int b) { return a % b; }

// RUN 2: check %s
// SHOWS: pick one with --fn
// RUN 2: check %s --fn mod
// SHOWS: does not tell its type
// RUN 0: check %s --fn mod --type u32
// RUN 1: check %s:lib::mod --type i32
// RUN 2: check %s --fn mod --type i64
// SHOWS: has no function at i64
// RUN 0: check %s --fn lib::div --op truncdiv --type i8,u64
// RUN 0: check %s --fn Math::rem
// SHOWS: floormod u64
// RUN 2: check %s --fn mixed
// SHOWS: wrong signature
// RUN 2: check %s --fn modulo
// SHOWS: has no function 'modulo'
