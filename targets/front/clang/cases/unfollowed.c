// Every pair runs clean, but the formula stops before the fault, which no run shows.
typedef unsigned char u8;
long lround(double);

u8 from_the_last_pass(u8 a, u8 b) {
  const u8* last = &a;
  for (int i = 0; i < 2; ++i) {
    const u8 copy = a;
    if (i == 1) return *last % b;
    last = &copy;
  }
}
// RUN 0: check %s --fn from_the_last_pass --time 300ms
// SHOWS: TESTED

u8 past_a_member(u8 a, u8 b) {
  struct { unsigned v[1], next; } s = {{a}, lround(a)};
  return *&s.v[1] % b;
}
// RUN 0: check %s --fn past_a_member --time 300ms
// SHOWS: TESTED

u8 before_the_start(u8 a, u8 b) {
  long v[1] = {lround(a)}, *p = v;
  --p;
  return a % b;
}
// RUN 0: check %s --fn before_the_start --time 300ms
// SHOWS: TESTED

u8 large_frame(u8 a, u8 b) {
  volatile u8 bytes[1 << 20];
  bytes[0] = a;
  return bytes[0] % b;
}
// RUN 0: check %s --fn large_frame --time 300ms
// SHOWS: TESTED

u8 with_a_table(u8 a, u8 b) {
  static const u8 zeros[2] = {0, 0};
  struct { long first, second; } s = {0, lround(a)};
  return s.second % b + zeros[a & 1];
}
// RUN 0: check %s --fn with_a_table
// SHOWS: EXHAUSTED

int memcmp(const void*, const void*, unsigned long);
u8 compares_too_much(u8 a, u8 b) { return memcmp(&a, &b, 1 + (a != b)) == 0 ? 0 : a % b; }
// RUN 0: check %s --fn compares_too_much --time 300ms
// SHOWS: TESTED

double remquo(double, double, int*);
u8 keeps_a_whole_quotient(u8 a, u8 b) {
  int quotient;
  remquo(1000, 1, &quotient);
  return (a + quotient - 1000) % b;
}
// RUN 0: check %s --fn keeps_a_whole_quotient --time 300ms
// SHOWS: TESTED

double frexp(double, int*);
u8 sets_a_variable(u8 a, u8 b) {
  int exponent;
  const double fraction = frexp(a, &exponent);
  return (int)(fraction * (1 << exponent)) % b;
}
// RUN 0: check %s --fn sets_a_variable
// SHOWS: EXHAUSTED

u8 asks_for_any_room(u8 a, u8 b) { return __builtin_alloca((unsigned long)a << 40), a % b; }
// RUN 0: check %s --fn asks_for_any_room --time 300ms
// SHOWS: TESTED

static int* gone(void) { int value = 0; return &value; }
u8 exchanges_too_late(u8 a, u8 b) { return __sync_val_compare_and_swap(gone(), 1, 1), a % b; }
// RUN 0: check %s --fn exchanges_too_late --time 300ms
// SHOWS: TESTED

static u8 deeply(u8 a, unsigned long depth) { return depth == 0 ? a : deeply(a, depth - 1); }
u8 needs_a_deep_stack(u8 a, u8 b) { return deeply(a, (unsigned long)a << 40) % b; }
// RUN 0: check %s --fn needs_a_deep_stack --time 300ms
// SHOWS: TESTED
