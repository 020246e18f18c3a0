#include <new>

struct Base {
  unsigned value;
};
struct Derived : Base {
  Derived() {}
};

unsigned made_again(unsigned a, unsigned b) {
  Derived x;
  x.value = a;
  if (a * 2654435761U == 12345) new (&x) Derived;
  return x.value % b;
}
// RUN 0: check %s --fn made_again --time 300ms
// SHOWS: ends an object's life by hand

unsigned cast_down(unsigned a, unsigned b) {
  Base x{a};
  return static_cast<Derived&>(x).value % b;
}
// RUN 0: check %s --fn cast_down --time 300ms
// SHOWS: a derived class that its object may not have

template <class Self>
struct Divides {
  unsigned remainder(unsigned a) const { return a % static_cast<const Self*>(this)->divisor; }
};
struct Divider : Divides<Divider> {
  unsigned divisor;
};
unsigned recurring(unsigned a, unsigned b) { return Divider{{}, b}.remainder(a); }
// RUN 0: check %s --fn recurring
// SHOWS: PROVED

enum Small { kZero, kOne };
unsigned through_an_enum(unsigned a, unsigned b) { return unsigned(static_cast<Small>(a)) % b; }
// RUN 0: check %s --fn through_an_enum --time 300ms
// SHOWS: an enum a value outside its range

static void set(const unsigned& place, unsigned value) { const_cast<unsigned&>(place) = value; }
unsigned changes_a_constant(unsigned a, unsigned b) {
  const unsigned x = b;
  set(x, a);
  return x % b;
}
// RUN 0: check %s --fn changes_a_constant --time 300ms
// SHOWS: may change a constant

static bool is_small(unsigned a) { return a < 1000; }
unsigned assumes(unsigned a, unsigned b) {
  [[assume(is_small(a))]];
  return a % b;
}
// RUN 0: check %s --fn assumes --time 300ms -- -std=c++23
// SHOWS: an assumption that Clang does not check
