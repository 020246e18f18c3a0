// Correct floordiv on i32.
__device__ int f(int a, int b) {
  int q = a / b;
  return q * b != a && (a ^ b) < 0 ? q - 1 : q;
}

// RUN 0: check %s --op floordiv --type i32
// SHOWS: PROVED
