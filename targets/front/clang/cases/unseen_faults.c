#include <stdlib.h>

unsigned literal(unsigned a, unsigned b) {
  unsigned* p;
  { p = &(unsigned){a % b}; }
  return *p;
}
// RUN 0: check %s --fn literal --time 300ms
// SHOWS: may use an object after its block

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
// RUN 0: check %s --fn aliased --time 300ms
// SHOWS: may have an alias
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

unsigned jumped_over(unsigned a, unsigned b) {
  unsigned* p;
  if (a == 5) goto inside;
  {
    unsigned r;
  inside:
    r = a % b;
    p = &r;
  }
  return *p;
}
// RUN 0: check %s --fn jumped_over --time 300ms
// SHOWS: may use an object after its block

unsigned overlapping(unsigned a, unsigned b) {
  unsigned r[3] = {a % b, a % b};
  __builtin_memcpy(r + 1, r, 2 * sizeof *r);
  return r[2];
}
// RUN 1: check %s --fn overlapping
// SHOWS: places that overlap

unsigned misaligned(unsigned a, unsigned b) {
  _Alignas(4) char bytes[8];
  *(unsigned*)(bytes + 4) = a % b;
  return *(unsigned*)(bytes + 4);
}
// RUN 0: check %s --fn misaligned --time 300ms -- -fno-strict-aliasing
// SHOWS: TESTED
// SHOWS: may be misaligned

static void put(void* place, unsigned value) { *(unsigned*)place = value; }
unsigned misaligned_in_a_call(unsigned a, unsigned b) {
  _Alignas(4) char bytes[8];
  put(bytes + 1, a % b);
  return a % b;
}
// RUN 1: check %s --fn misaligned_in_a_call -- -fno-strict-aliasing
// SHOWS: misaligned

struct halves {
  unsigned short low, high;
};
unsigned as_a_struct(unsigned a, unsigned b) {
  unsigned r = a % b;
  return ((struct halves*)&r)->low | (r & 0xFFFF0000);
}
// RUN 0: check %s --fn as_a_struct --time 300ms
// SHOWS: a pointer of another type

__attribute__((pure)) static int promises(unsigned a, unsigned b, unsigned* r) { return *r = a % b; }
unsigned impure(unsigned a, unsigned b) {
  unsigned r;
  return promises(a, b, &r);
}
// RUN 0: check %s --fn impure --time 300ms
// SHOWS: promises not to write

static const unsigned char kZeros[4];
static int element(const unsigned char* table, int i) { return table[i]; }
unsigned char past_a_table(unsigned char a, unsigned char b) {
  for (volatile int i = 0; i < 400; i = i + 1) {
  }
  return a % b + (element(kZeros, a == 200 ? 4 : 0) & 0);
}
// RUN 1: check %s --fn past_a_table
// SHOWS: a = 200

unsigned past_a_member(unsigned a, unsigned b) {
  struct { unsigned v[2], next; } s = {{a, a}, a};
  const unsigned* p = s.v;
  return p[2] % b;
}
// RUN 0: check %s --fn past_a_member --time 300ms
// SHOWS: out of a part of a larger object

unsigned by_way_of_void(unsigned a, unsigned b) {
  float carrier;
  void* place = &carrier;
  unsigned* p = place;
  *p = a;
  return *p % b;
}
// RUN 0: check %s --fn by_way_of_void --time 300ms
// SHOWS: a type that its object may not have

unsigned out_of_a_union(unsigned a, unsigned b) {
  union { int one; unsigned other; } u = {a};
  const unsigned* p = &u.other;
  return *p % b;
}
// RUN 0: check %s --fn out_of_a_union --time 300ms
// SHOWS: points to a member of a union

unsigned restricted_variable(unsigned a, unsigned b) {
  unsigned* restrict p = &a;
  *p %= b;
  return a;
}
// RUN 0: check %s --fn restricted_variable --time 300ms
// SHOWS: a restricted pointer that is no parameter

__attribute__((no_sanitize("undefined"))) unsigned silenced(unsigned a, unsigned b) {
  struct { unsigned v[2], next; } s = {{a, a}, a};
  return s.v[a == 777 ? 2 : 0] % b;
}
// RUN 1: check %s --fn silenced
// SHOWS: array index out of bounds

static unsigned read(const unsigned* p) { return *p; }
__attribute__((const)) static unsigned peeks(const unsigned* p) { return read(p); }
unsigned not_constant(unsigned a, unsigned b) { return (a == 12345 ? peeks(&a) : a) % b; }
// RUN 0: check %s --fn not_constant --time 300ms
// SHOWS: promises not to read

long lround(double);
unsigned char rounds_too_far(unsigned char a, unsigned char b) { return lround(a * 1e30) <= 0 ? a % b : 0; }
// RUN 1: check %s --fn rounds_too_far
// SHOWS: float out of the integer type's range

struct Pair { unsigned v[2]; };
static struct Pair divided(unsigned a, unsigned b) { return (struct Pair){{a / b, a % b}}; }
unsigned reads_a_temporary(unsigned a, unsigned b) { return divided(a, b).v[1]; }
// RUN 0: check %s --fn reads_a_temporary
// SHOWS: PROVED
unsigned changes_a_temporary(unsigned a, unsigned b) { return divided(a, b).v[0] = a % b; }
// RUN 0: check %s --fn changes_a_temporary --time 300ms
// SHOWS: may change a temporary

static unsigned first_of_four(unsigned v[static 4]) { return v[0]; }
unsigned too_short(unsigned a, unsigned b) { return first_of_four(&a) % b; }
// RUN 0: check %s --fn too_short --time 300ms
// SHOWS: promise about a pointer

static unsigned same();
unsigned one_too_many(unsigned a, unsigned b) { return same(a, b) % b; }
static unsigned same(unsigned a) { return a; }
// RUN 0: check %s --fn one_too_many --time 300ms
// SHOWS: has no prototype

unsigned char as_another_function(unsigned char a, unsigned char b) { return ((int (*)(long))same)(a) % b; }
// RUN 0: check %s --fn as_another_function --time 300ms
// SHOWS: TESTED

unsigned char no_elements(unsigned char a, unsigned char b) {
  unsigned char digits[a];
  return a % b;
}
// RUN 1: check %s --fn no_elements
// SHOWS: length is not positive

__attribute__((assume_aligned(8))) static const unsigned* second(const unsigned* v) { return v + 1; }
unsigned misaligned_result(unsigned a, unsigned b) {
  _Alignas(8) const unsigned v[2] = {0, a};
  return *second(v) % b;
}
// RUN 0: check %s --fn misaligned_result --time 300ms
// SHOWS: promise about a pointer

unsigned without_volatile(unsigned a, unsigned b) {
  volatile unsigned copy = a;
  return *(unsigned*)&copy % b;
}
// RUN 0: check %s --fn without_volatile --time 300ms
// SHOWS: a volatile object as a plain one

unsigned through_bytes(unsigned a, unsigned b) {
  const unsigned value = 0, *from = &value;
  unsigned* to;
  __builtin_memcpy(&to, &from, sizeof to);
  return *to = a % b;
}
// RUN 0: check %s --fn through_bytes --time 300ms
// SHOWS: copies a pointer as bytes

long imaxabs(long);
unsigned char unused_quotient(unsigned char a, unsigned char b) { return ldiv(b, a), a % b; }
// RUN 1: check %s --fn unused_quotient
// SHOWS: division by zero
unsigned char lowest_magnitude(unsigned char a, unsigned char b) { return imaxabs(a - 0x7fffffffffffffff - 1) ? a % b : 0; }
// RUN 1: check %s --fn lowest_magnitude
// SHOWS: the absolute value of INT_MIN

unsigned aligns_to_anything(unsigned a, unsigned b) { return (a + 0 * __builtin_align_up(a, b)) % b; }
// RUN 0: check %s --fn aligns_to_anything --time 300ms
// SHOWS: no power of two
