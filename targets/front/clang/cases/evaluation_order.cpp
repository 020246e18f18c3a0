#include <cmath>
#include <utility>

static unsigned second(unsigned, unsigned y) { return y; }
static unsigned first(unsigned x, unsigned) { return x; }
static unsigned reduce(unsigned* a, unsigned b) { return *a %= b; }
static unsigned reduce(unsigned& a, unsigned b) { return a %= b; }

unsigned arguments(unsigned a, unsigned b) { return second(a %= b, a); }
// RUN 1: check %s --fn arguments
// SHOWS: `a` is changed and used in no fixed order
unsigned by_pointer(unsigned a, unsigned b) { return second(reduce(&a, b), a); }
// RUN 1: check %s --fn by_pointer
unsigned by_reference(unsigned a, unsigned b) { return reduce(a, b) & a; }
// RUN 1: check %s --fn by_reference
unsigned by_library(unsigned a, unsigned b) { return second(std::exchange(a, a % b), a); }
// RUN 1: check %s --fn by_library
unsigned by_lambda(unsigned a, unsigned b) {
  auto step = [&] { return a %= b; };
  return second(step(), a);
}
// RUN 1: check %s --fn by_lambda

struct Counter {
  unsigned value, other;
  unsigned reduce(unsigned b) { return value %= b; }
  unsigned get() const { return value; }
};
unsigned by_method(unsigned a, unsigned b) {
  Counter c{a, 0};
  return second(c.reduce(b), c.get());
}
// RUN 1: check %s --fn by_method

unsigned by_alias(unsigned a, unsigned b) {
  unsigned* p = &a;
  return second(*p %= b, a);
}
// RUN 0: check %s --fn by_alias --time 300ms
// SHOWS: may change and use

unsigned on_one_path(unsigned a, unsigned b) { return b == 12345 ? second(a %= b, a) : a % b; }
// RUN 1: check %s --fn on_one_path
// SHOWS: b = 12345
// RUN 0: check %s --fn on_one_path --assume 'b != 12345'
// SHOWS: PROVED

unsigned ordered(unsigned a, unsigned b) {
  Counter c{a, 0};
  unsigned parts[2] = {a, 0};
  unsigned r = first(c.reduce(b), c.other) + first(0, parts[0]++ + parts[1]);
  const Counter braces{a %= b, a};
  r = (r++, r - 1);
  r = r++;
  return a++ >= 0 && a - 1 == braces.other ? r : 0;
}
// RUN 0: check %s --fn ordered
// SHOWS: PROVED

struct AtEnd {
  unsigned &r, b;
  ~AtEnd() { r = second(r %= b, r); }
};
unsigned in_a_destructor(unsigned a, unsigned b) {
  { AtEnd end{a, b}; }
  return a;
}
// RUN 0: check %s --fn in_a_destructor --time 300ms
// SHOWS: TESTED

static unsigned reduce_next(unsigned* p, unsigned b) { return ++p, *p %= b; }
unsigned by_moved_pointer(unsigned a, unsigned b) {
  unsigned both[2] = {0, a};
  return second(reduce_next(both, b), both[1]);
}
// RUN 0: check %s --fn by_moved_pointer --time 300ms
// SHOWS: TESTED

unsigned by_binding(unsigned a, unsigned b) {
  Counter c{a, b};
  auto& [x, y] = c;
  return second(x %= y, c.value);
}
// RUN 0: check %s --fn by_binding --time 300ms
// SHOWS: TESTED

// Either order gives the same, so this is no finding.
static unsigned counted(unsigned x, int* count) { return ++*count, x; }
unsigned shared_count(unsigned a, unsigned b) {
  int count = 0;
  return counted(a, &count) % counted(b, &count);
}
// RUN 0: check %s --fn shared_count --time 300ms

static unsigned by_own_pointer(unsigned x) {
  unsigned y, *p = &y;
  *p = x;
  return y;
}
unsigned own_memory(unsigned a, unsigned b) { return by_own_pointer(a) % by_own_pointer(b); }
// RUN 0: check %s --fn own_memory
// SHOWS: PROVED
