__device__ unsigned rem(unsigned a, unsigned b) {
  unsigned r;
  asm("rem.u32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b));
  return r;
}
// RUN 0: check %s --device cpu --exceptional no-crash
// SHOWS: PROVED
// RUN 1: check %s --device cpu --exceptional numpy
