// Plain C division stands in for floor division.
__device__ int f(int a, int b) { return a / b; }

// Rewritten from https://github.com/NVIDIA/warp/issues/1918
// RUN 1: check %s --op floordiv --type i32
// SHOWS: REFUTED
