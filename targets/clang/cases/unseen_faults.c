#include <stdlib.h>

unsigned literal(unsigned a, unsigned b) {
  unsigned* p;
  { p = &(unsigned){a % b}; }
  return *p;
}
// RUN 0: check %s --fn literal --time 300ms
// SHOWS: may use a compound literal after its block

unsigned constant(unsigned a, unsigned b) {
  const unsigned r = a;
  *(unsigned*)&r = a % b;
  return r;
}
// RUN 0: check %s --fn constant --time 300ms
// SHOWS: may change a constant

static void reduce(unsigned* restrict to, const unsigned* restrict from, unsigned b) { *to = *from % b; }
unsigned aliased(unsigned a, unsigned b) {
  reduce(&a, &a, b);
  return a;
}
// RUN 3: check %s --fn aliased --time 300ms
// SHOWS: gives a restricted pointer an alias
unsigned apart(unsigned a, unsigned b) {
  unsigned r;
  reduce(&r, &a, b);
  return r;
}
// RUN 0: check %s --fn apart
// SHOWS: PROVED

unsigned detour(unsigned a, unsigned b) {
  unsigned r[2] = {a % b};
  return *(r + 100 - 100);
}
// RUN 1: check %s --fn detour

// Nothing checks the heap, so a run of every pair does not settle this.
unsigned char on_the_heap(unsigned char a, unsigned char b) {
  int* p = malloc(sizeof *p);
  p[1] = a % b;
  const int r = p[1];
  free(p);
  return r;
}
// RUN 0: check %s --fn on_the_heap --time 300ms
// SHOWS: TESTED

unsigned char unset_after_a_loop(unsigned char a, unsigned char b) {
  int r = 0;
  for (int i = 0; i < 400; ++i) {
    int kept[1];
    if (i == 0) kept[0] = a % b;
    r = kept[0];
  }
  return r;
}
// RUN 1: check %s --fn unset_after_a_loop
