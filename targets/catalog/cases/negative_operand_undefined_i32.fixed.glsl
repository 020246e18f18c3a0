// Correct truncmod on i32.
uint magnitude(int x) { return x < 0 ? 0u - uint(x) : uint(x); }

int f(int a, int b) {
  uint r = magnitude(a) % magnitude(b);
  return int(a < 0 ? 0u - r : r);
}

// RUN 0: check %s --op truncmod --type i32
// SHOWS: PROVED
