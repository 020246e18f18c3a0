#include <cmath>

namespace lanes {
using std::fmod;
template <class T>
T fmod(T a, T b) {
  return a - std::trunc(a / b) * b;
}
}  // namespace lanes
// RUN 2: check %s --fn lanes::fmod --op truncmod --type f32
// SHOWS: a call with two such operands goes to
// RUN 1: check %s --fn 'lanes::fmod<float>' --op truncmod --type f32

template <class T>
T plain(T a, T b) {
  return a % b;
}
// RUN 2: check %s --fn 'plain<int>' --op truncmod --type i8
// SHOWS: cannot be checked at i8

inline unsigned hidden(unsigned a, unsigned b) { return a & b; }
#define hidden(a, b) plain(a, b)
// RUN 2: check %s --fn hidden
// SHOWS: a macro hides the function hidden

inline unsigned long twins(unsigned long a, unsigned long b) { return a % b; }
inline unsigned long long twins(unsigned long long a, unsigned long long b) { return a & b; }
// RUN 1: check %s --fn twins
// SHOWS: PROVED  another_function.hpp:twins(unsigned long) 
// SHOWS: REFUTED  another_function.hpp:twins(unsigned long long)

template <class T>
T special(T a, T b) {
  return a & b;
}
template <>
inline unsigned long long special(unsigned long long a, unsigned long long b) {
  return a % b;
}
// RUN 1: check %s --fn special --type u64
// SHOWS: special(T)

static inline unsigned scoped(unsigned a, unsigned b) { return a & b; }
namespace reference {
inline unsigned scoped(unsigned a, unsigned b) { return a % b; }
}  // namespace reference
// RUN 1: check %s --fn scoped
// RUN 0: check %s --fn reference::scoped

template <class T>
T by_category(const T& a, const T& b) {
  return a & b;
}
template <class T>
T by_category(T& a, T& b) {
  return a % b;
}
// RUN 2: check %s --fn by_category --type u32
// SHOWS: whether its operands are variables

template <class T>
T by_trait(T a, T b) {
  return __is_same(T, unsigned long) ? a % b : unsigned(a) % b;
}
// RUN 1: check %s --fn by_trait --type u64
// SHOWS: the result at `long long` is not that at `long`
template <class T>
T only_long(T a, T b) {
  static_assert(__is_same(T, unsigned long));
  return a % b;
}
// RUN 0: check %s --fn only_long --type u64

inline unsigned defaulted(unsigned a, unsigned b) { return a % b; }
inline unsigned long defaulted(unsigned long a, unsigned long b, int = 0) { return a & b; }
// RUN 1: check %s --fn defaulted --type all
