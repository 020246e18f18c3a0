__device__ signed char f(signed char a, signed char b) {
  int q;
  asm("cvt.rmi.s16.f32 %0, %1;" : "=r"(q) : "f"((float)a / (float)b));
  return q < -128 || q > 128 ? 0 : q;
}
// RUN 0: check %s --op floordiv --device cpu --engine sweep
// SHOWS: EXHAUSTED
