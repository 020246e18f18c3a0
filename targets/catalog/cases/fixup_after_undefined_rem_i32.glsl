// The correction assumes a C remainder, which Vulkan does not promise for negative operands.
int f(int a, int b) {
  int r = a % b;
  return r != 0 && (r ^ b) < 0 ? r + b : r;
}

// Rewritten from https://github.com/apache/tvm/pull/13724
// RUN 1: check %s --op floormod --type i32
// SHOWS: REFUTED
// RUN 1: check %s --op floormod --type i32 --assume 'b > 0'
// SHOWS: REFUTED
// RUN 0: check %s --op floormod --type i32 --assume 'a >= 0 and b > 0'
// SHOWS: PROVED
