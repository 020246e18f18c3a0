#include <type_traits>
template <class T> auto floor_mod(T a, T b) {
  using U = std::make_unsigned_t<T>;
  T r = a % b;
  return r != 0 && (r < 0) != (b < 0) ? U(r) + U(b) : r;
}
// RUN 1: check %s --type i8
// SHOWS: wrong-value  the result has a wider type, and does not fit
// RUN 1: check --cxx "a % b + 256" --type u8
// RUN 0: check --cxx "a / b" --op truncdiv --type i8 --exceptional no-crash --assume "b != 0"
