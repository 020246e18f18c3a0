enum { kIsLate = __TIME__[0] == '9' };
unsigned by_the_clock(unsigned a, unsigned b) { return a % b + kIsLate; }
// RUN 0: check %s --fn by_the_clock --time 300ms
// SHOWS: uses the time or the file of its compilation

unsigned plain(unsigned a, unsigned b) { return a % b; }
// RUN 0: check %s --fn plain -- -fsanitize=address,undefined -fno-sanitize=vptr
// SHOWS: PROVED
// RUN 0: check %s --fn plain --time 300ms -- -fsanitize=address,unsigned-integer-overflow
// SHOWS: TESTED

// GCC shifts this in 40 bits.
unsigned wide_field(unsigned a, unsigned b) {
  const struct { unsigned long bits : 40; } x = {a};
  return ((x.bits | 0) << 9) / ((unsigned long)b << 9);
}
// RUN 0: check %s --fn wide_field --op floordiv --time 300ms
// SHOWS: a wide bit-field

unsigned part_of_a_union(unsigned a, unsigned b) {
  const union { unsigned char low; unsigned all; } x = {0};
  return a % b + x.all;
}
// RUN 0: check %s --fn part_of_a_union --time 300ms
// SHOWS: sets only part of a union

static unsigned masked(unsigned a, unsigned b) { return a & (b - 1); }
#pragma omp declare variant(masked) match(implementation = {vendor(gnu)})
static unsigned base(unsigned a, unsigned b) { return a % b; }
unsigned variant(unsigned a, unsigned b) { return base(a, b); }
// RUN 0: check %s --fn variant --time 300ms -- -fopenmp
// SHOWS: OpenMP may choose a variant

// GCC converts -1 to 40 bits.
unsigned compares_a_wide_field(unsigned a, unsigned b) {
  const struct { unsigned long bits : 40; } x = {0xffffffffff};
  return x.bits == -1 ? 0 : a % b;
}
// RUN 0: check %s --fn compares_a_wide_field --time 300ms
// SHOWS: a wide bit-field

typedef int Lanes __attribute__((vector_size(8)));
unsigned overflows_a_lane(unsigned a, unsigned b) {
  const Lanes lanes = {a, a};
  return (unsigned)(lanes + 1 - 1)[0] % b;
}
// RUN 0: check %s --fn overflows_a_lane --time 300ms
// SHOWS: the lanes of a vector
// RUN 0: check %s --fn overflows_a_lane -- -fwrapv
// SHOWS: PROVED

enum { kHuge = 0x100000000, kOne = 1 };
unsigned by_a_wide_enum(unsigned a, unsigned b) { return sizeof(kOne) > 8 ? 0 : a % b; }
// RUN 0: check %s --fn by_a_wide_enum --time 300ms
// SHOWS: an enum that does not fit
// RUN 0: check %s --fn by_a_wide_enum -- -std=gnu23
// SHOWS: PROVED
