// RUN 0: check %s --op floordiv --divisor 3 --device cpu
// SHOWS: PROVED
// RUN 3: check %s --op floordiv --divisor 3 --device cpu -- -DUNKNOWN
__device__ unsigned f(unsigned a, unsigned) {
  unsigned high;
  asm("mul.hi.u32 %0, %1, 0xAAAAAAABU;" : "=r"(high) : "r"(a));
#ifdef UNKNOWN
  asm("prmt.b32 %0, %0, 0, 0x3210;" : "+r"(high));
#endif
  return high >> 1;
}

// RUN 3: check %s --op floordiv --fn overwrites --device cpu -- -DOVERWRITES
#ifdef OVERWRITES
__device__ unsigned overwrites(unsigned a, unsigned b) {
  unsigned q;
  asm("div.u32 %1, %1, %2; mov.u32 %0, %1;" : "=r"(q) : "r"(a), "r"(b));
  return q;
}
#endif
