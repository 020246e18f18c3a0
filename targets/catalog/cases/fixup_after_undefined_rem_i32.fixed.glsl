// Correct floormod on i32.
uint magnitude(int x) { return x < 0 ? 0u - uint(x) : uint(x); }

int f(int a, int b) {
  uint d = magnitude(b);
  uint r = magnitude(a) % d;
  if (r != 0u && (a ^ b) < 0) r = d - r;
  return int(b < 0 ? 0u - r : r);
}

// RUN 0: check %s --op floormod --type i32
// SHOWS: PROVED
