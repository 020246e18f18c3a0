#include <new>
#include <optional>
#include <utility>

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

unsigned outlives_a_reset(unsigned a, unsigned b) {
  std::optional<unsigned> r = a % b;
  const unsigned& value = *r;
  r.reset();
  return value;
}
// RUN 0: check %s --fn outlives_a_reset --time 300ms
// SHOWS: ends an object's life by hand

unsigned generic_lambda(unsigned a, unsigned b) {
  const auto read = [](auto x) { return *static_cast<const decltype(x)*>(&x); };
  return read(a) % b;
}
// RUN 0: check %s --fn generic_lambda
// SHOWS: PROVED

[[gnu::pure]] static unsigned swapped(const unsigned& a, const unsigned& b) {
  unsigned x = a, y = b;
  std::swap(x, y);
  return y % x;
}
unsigned writes_only_its_own(unsigned a, unsigned b) { return swapped(a, b); }
// RUN 0: check %s --fn writes_only_its_own
// SHOWS: PROVED

unsigned by_a_choice(unsigned a, unsigned b) {
  union { int one; unsigned other; } u{int(a)};
  const unsigned& value = a < b ? u.other : a;
  return value % b;
}
// RUN 0: check %s --fn by_a_choice --time 300ms
// SHOWS: points to a member of a union

struct Large {
  unsigned v[8];
};
static const unsigned* start_of(Large copy) { return copy.v; }
unsigned into_an_argument(unsigned a, unsigned b) { return *start_of(Large{{a}}) % b; }
// RUN 1: check %s --fn into_an_argument
// SHOWS: after its lifetime

unsigned null_reference(unsigned a, unsigned b) {
  [[maybe_unused]] unsigned& unused = *(a == 12345 ? nullptr : &a);
  return a % b;
}
// RUN 1: check %s --fn null_reference
// SHOWS: a null pointer is dereferenced

struct Cursor {
  unsigned value = 0;
  unsigned* place = &value;
};
unsigned through_itself(unsigned a, unsigned b) {
  const Cursor cursor;
  *cursor.place = a;
  return cursor.value % b;
}
// RUN 0: check %s --fn through_itself --time 300ms
// SHOWS: may keep a way to change it

struct Prepared {
  explicit Prepared(unsigned b) { set(&divisor, b); }
  static void set(unsigned* place, unsigned b) { *place = b; }
  unsigned divisor;
};
unsigned by_a_constant_divider(unsigned a, unsigned b) {
  const Prepared divider(b);
  return a % divider.divisor;
}
// RUN 0: check %s --fn by_a_constant_divider
// SHOWS: PROVED

struct Announced {
  template <class Listener> explicit Announced(Listener listener) { listener(&value); }
  unsigned value = 0;
};
unsigned through_a_listener(unsigned a, unsigned b) {
  unsigned* place;
  const Announced announced([&](unsigned* given) { place = given; });
  *place = a;
  return announced.value % b;
}
// RUN 0: check %s --fn through_a_listener --time 300ms
// SHOWS: may keep a way to change it

unsigned copies_nothing_from_null(unsigned a, unsigned b) {
  struct Tag {} tag, *from = a == 12345 ? nullptr : &tag;
  [[maybe_unused]] const Tag copy = *from;
  return a % b;
}
// RUN 0: check %s --fn copies_nothing_from_null --time 300ms
// SHOWS: an empty class
