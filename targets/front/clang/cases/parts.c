// Pointers into parts of one object.

static void split(unsigned* restrict q, unsigned* restrict r, unsigned a, unsigned b, int i) {
  *q = a / b;
  r[i] = a % b;
}
unsigned overlaps_at_an_offset(unsigned a, unsigned b) {
  unsigned v[2];
  split(v + 1, v, a, b, 1);
  return v[1];
}
// RUN 0: check %s --fn overlaps_at_an_offset --time 300ms
// SHOWS: a restricted pointer of split may have an alias

static void set(unsigned* restrict q, unsigned* restrict r, unsigned a, unsigned b) { *q = a / b, *r = a % b; }
unsigned two_members(unsigned a, unsigned b) {
  struct { unsigned q, r; } s;
  set(&s.q, &s.r, a, b);
  return s.r;
}
// RUN 0: check %s --fn two_members
// SHOWS: PROVED

static unsigned at(const unsigned* p, int i) { return p[i]; }
unsigned next_member(unsigned a, unsigned b) {
  struct { unsigned x, y; } s = {a, a};
  return at(&s.x, a == 777) % b;
}
// RUN 0: check %s --fn next_member --time 300ms
// SHOWS: may move a pointer out of a part

struct Inner { unsigned size, v[1]; };
static unsigned element(const struct Inner* p, int i) { return p->v[i]; }
unsigned past_a_last_member(unsigned a, unsigned b) {
  struct { struct Inner inner; unsigned next; } s = {{1, {a}}, a};
  return element(&s.inner, a == 777) % b;
}
// RUN 1: check %s --fn past_a_last_member
// SHOWS: array index out of bounds

unsigned array_in_a_union(unsigned a, unsigned b) {
  union { int one[1]; unsigned other[1]; } u = {{a}};
  return at(u.other, 0) % b;
}
// RUN 0: check %s --fn array_in_a_union --time 300ms
// SHOWS: points to a member of a union

unsigned struct_in_a_union(unsigned a, unsigned b) {
  union { int one; struct { unsigned v; } other; } u = {a};
  return at(&u.other.v, 0) % b;
}
// RUN 0: check %s --fn struct_in_a_union --time 300ms
// SHOWS: points to a member of a union

unsigned through_the_union(unsigned a, unsigned b) {
  union { int one; struct { unsigned v[1]; } other; } u = {a};
  return u.other.v[0] % b;
}
// RUN 0: check %s --fn through_the_union
// SHOWS: PROVED

static void clear(const unsigned* p) { __builtin_memset((void*)p, 0, sizeof *p); }
unsigned clears_a_constant(unsigned a, unsigned b) {
  const unsigned bias = a;
  clear(&bias);
  return a % b + bias;
}
// RUN 0: check %s --fn clears_a_constant --time 300ms
// SHOWS: may change a constant

unsigned next_row(unsigned a, unsigned b) {
  unsigned rows[2][1] = {{a}, {a}};
  return at(*rows, a == 777) % b;
}
// RUN 0: check %s --fn next_row --time 300ms
// SHOWS: may move a pointer out of a part

unsigned next_member_of_a_constant(unsigned a, unsigned b) {
  static const struct { unsigned x, y; } zeros;
  return a % b + at(&zeros.x, a == 777);
}
// RUN 0: check %s --fn next_member_of_a_constant --time 300ms
// SHOWS: may move a pointer out of a part

unsigned stays_in_its_member(unsigned a, unsigned b) {
  struct { unsigned v[3], next; } s = {{a}, 1};
  const unsigned* p = s.v;
  return p[2] + s.v[0] % b;
}
// RUN 0: check %s --fn stays_in_its_member
// SHOWS: PROVED

unsigned copies_a_pointer(unsigned a, unsigned b) {
  float zero = 0, *from = &zero;
  unsigned* to;
  __builtin_memcpy(&to, &from, sizeof to);
  return a % b + *to;
}
// RUN 0: check %s --fn copies_a_pointer --time 300ms
// SHOWS: uses one object as two types
// RUN 0: check %s --fn copies_a_pointer -- -fno-strict-aliasing
// SHOWS: PROVED

unsigned char before_the_start(unsigned char a, unsigned char b) {
  unsigned v[1], *start = v;
  const unsigned* unused = start - 1;
  return a % b;
}
// RUN 0: check %s --fn before_the_start --time 300ms
// SHOWS: TESTED
// SHOWS: an address outside its object

static void keep(const unsigned** place, const unsigned* p) { *place = p; }
unsigned kept_by_a_call(unsigned a, unsigned b) {
  const unsigned* p;
  { keep(&p, &(unsigned){a}); }
  return *p % b;
}
// RUN 0: check %s --fn kept_by_a_call --time 300ms
// SHOWS: may use an object after its block

unsigned address_of_the_end(unsigned a, unsigned b) {
  struct { unsigned v[1], next; } s = {{a}, a};
  const unsigned* p = &s.v[a == 777];
  return *p % b;
}
// RUN 0: check %s --fn address_of_the_end --time 300ms
// SHOWS: may point past an array

long lround(double);
unsigned char puns_where_no_formula_goes(unsigned char a, unsigned char b) {
  float zero = lround(0), *from = &zero;
  unsigned* to;
  __builtin_memcpy(&to, &from, sizeof to);
  return a % b + *to;
}
// RUN 0: check %s --fn puns_where_no_formula_goes --time 300ms
// SHOWS: TESTED
