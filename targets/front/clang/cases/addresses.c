unsigned neighbours(unsigned a, unsigned b) {
  int x[1], y[1];
  return x + 1 == y || y + 1 == x ? 0 : a % b;
}
// RUN 0: check %s --fn neighbours --time 300ms
// SHOWS: compares addresses that are not in one object

unsigned walks(unsigned a, unsigned b) {
  unsigned v[3] = {a}, other = 0, sum = 0;
  for (unsigned* p = v; p < v + 3; ++p) sum += p != &other ? *p : 1;
  return sum % b;
}
// RUN 0: check %s --fn walks
// SHOWS: PROVED

unsigned char by_a_cast(unsigned char a, unsigned char b) {
  int x;
  return (unsigned long)&x == 0x12340 ? 0 : a % b;
}
// RUN 0: check %s --fn by_a_cast --time 300ms
// SHOWS: TESTED

unsigned char by_a_copy(unsigned char a, unsigned char b) {
  int x, *p = &x;
  unsigned long bits;
  __builtin_memcpy(&bits, &p, sizeof bits);
  return bits == 0x12340 ? 0 : a % b;
}
// RUN 0: check %s --fn by_a_copy --time 300ms
// SHOWS: TESTED
// SHOWS: reads an address as a number

__attribute__((nonnull)) static unsigned or_else(unsigned* p, unsigned other) { return p ? *p : other; }
unsigned null(unsigned a, unsigned b) { return or_else(a * 2654435761u == 12345 ? 0 : &a, a) % b; }
// RUN 1: check %s --fn null
// SHOWS: a null pointer where none is allowed

unsigned branches_on_unset(unsigned a, unsigned b) {
  unsigned v[2];
  v[0] = a;
  return a == 12345 && v[1] ? a % b : v[0] % b;
}
// RUN 0: check %s --fn branches_on_unset --time 300ms
// SHOWS: may use memory that was never set

unsigned branches_where_set(unsigned a, unsigned b) {
  unsigned v[1];
  if (a > 5) v[0] = a;
  return a > 5 && v[0] > 9 ? v[0] % b : a % b;
}
// RUN 0: check %s --fn branches_where_set
// SHOWS: PROVED

static unsigned with_a_large_frame(unsigned a) {
  volatile char bytes[1 << 20];
  bytes[0] = 0;
  return a + bytes[0];
}
unsigned large_frame(unsigned a, unsigned b) { return (a == 12345 ? with_a_large_frame(a) : a) % b; }
// RUN 0: check %s --fn large_frame --time 300ms
// SHOWS: may overflow a stack
