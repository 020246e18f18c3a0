// The multiplier is good for 31-bit dividends, but the guard admits 32 bits.
__device__ long long f(long long a, long long b) {
  if (b < 2 || (b >> 31) != 0 || (a >> 32) != 0) return a / b;
  int shift = 31 + (32 - __builtin_clz((unsigned)b - 1));
  unsigned long long magic = (1ull << shift) / (unsigned long long)b + 1;
  return (long long)(magic * (unsigned long long)a >> shift);
}

// Rewritten from https://github.com/NVIDIA/raft/pull/3093
// RUN 1: check %s --op truncdiv --type i64
// SHOWS: REFUTED
