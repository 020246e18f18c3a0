// Correct truncdiv on i64.
__device__ long long f(long long a, long long b) {
  if (b < 2 || (b >> 31) != 0 || (a >> 31) != 0) return a / b;
  int shift = 31 + (32 - __builtin_clz((unsigned)b - 1));
  unsigned long long magic = (1ull << shift) / (unsigned long long)b + 1;
  return (long long)(magic * (unsigned long long)a >> shift);
}

// RUN 0: check %s --op truncdiv --type i64 --require complete
// SHOWS: PROVED
