// Correct floormod on i32.
__device__ int f(int a, int b) {
  if (b == -1) return 0;
  int r = a % b;
  return r != 0 && (r ^ b) < 0 ? r + b : r;
}

// RUN 0: check %s --op floormod --type i32
// SHOWS: PROVED
