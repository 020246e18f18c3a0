#include <algorithm>
#include <array>
#include <optional>

unsigned temporary(unsigned a, unsigned b) {
  const unsigned& r = std::min(a % b, b - 1);
  return r;
}
// RUN 1: check %s --fn temporary
// SHOWS: after its lifetime
// RUN 1: check %s --fn temporary --device none
// SHOWS: after its lifetime

unsigned out_of_scope(unsigned a, unsigned b) {
  unsigned kept = a % b;
  const unsigned* p = &kept;
  if (b == 777777) {
    unsigned inner = a % b;
    p = &inner;
  }
  return *p;
}
// RUN 1: check %s --fn out_of_scope
// SHOWS: b = 777777

static const unsigned* address_of(unsigned x) { return &x; }
unsigned returned(unsigned a, unsigned b) { return *address_of(a % b); }
// RUN 1: check %s --fn returned
// SHOWS: after its lifetime

unsigned stale(unsigned a, unsigned b) {
  for (int i = 0;; ++i) {
    unsigned r[1];
    if (i == 0) r[0] = a % b;
    if (i == 1) return r[0];
  }
}
// RUN 1: check %s --fn stale

unsigned past_the_end(unsigned a, unsigned b) {
  std::array<unsigned, 4> zeros{};
  return a % b + (zeros.data()[b == 555555 ? 4 : 0] & 0);
}
// RUN 1: check %s --fn past_the_end
// SHOWS: outside an object

// No formula follows this loop, so only the native checks can see the fault.
unsigned char after_a_loop(unsigned char a, unsigned char b) {
  volatile int spin = 0;
  while (spin < 400) spin = spin + 1;
  const int& r = std::min(a % b, b - 1);
  return r;
}
// RUN 1: check %s --fn after_a_loop
// SHOWS: after its lifetime

unsigned alive(unsigned a, unsigned b) {
  const unsigned& extended = a % b;
  const std::array<unsigned, 2> both{extended, std::min(a % b, b - 1)};
  const unsigned* end = both.data() + 2;
  return end[-1 - int(a & 1)];
}
// RUN 0: check %s --fn alive
// SHOWS: PROVED

unsigned emptied(unsigned a, unsigned b) {
  std::optional<unsigned> r = a % b;
  r.reset();
  return *r;
}
// RUN 1: check %s --fn emptied
// SHOWS: undefined  a broken precondition

unsigned from_the_last_pass(unsigned a, unsigned b) {
  const unsigned* last = &a;
  for (int i = 0; i < 2; ++i) {
    const unsigned copy = a;
    if (i == 1) return *last % b;
    last = &copy;
  }
}
// RUN 0: check %s --fn from_the_last_pass --time 300ms
// SHOWS: a variable from an earlier pass

unsigned anew_in_each_pass(unsigned a, unsigned b) {
  for (int i = 0; i < 2; ++i) {
    const unsigned values[] = {a, a};
    const std::pair<const unsigned*, int> first{values, i};
    for (const unsigned& value : values) a = std::min(value, *first.first);
  }
  return a % b;
}
// RUN 0: check %s --fn anew_in_each_pass
// SHOWS: PROVED
