static int fix(int r, int b) { return r != 0 && (r ^ b) < 0 ? b : 0; }
static int add(int x, int y) { return x + y; }
int floor_mod(int a, int b) {
  if (b == -1) return 0;
  return add(a %= b, fix(a, b));
}
// RUN 1: check %s --fn floor_mod
// SHOWS: in no fixed order

unsigned assigns_twice(unsigned a, unsigned b) {
  a = a++ % b;
  return a;
}
// RUN 1: check %s --fn assigns_twice

unsigned initialisers(unsigned a, unsigned b) {
  unsigned both[2] = {a %= b, a};
  return both[1];
}
// RUN 1: check %s --fn initialisers

unsigned ordered(unsigned a, unsigned b) {
  unsigned r = 0;
  a = a % b;
  r = a = a + r;
  a = (a++, r);
  return a;
}
// RUN 0: check %s --fn ordered
// SHOWS: PROVED
