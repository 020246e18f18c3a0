// MIGraphX first sent integers through float, which holds only 24 bits of them.
__device__ int mod(int a, int b) {
  const float divisor = b;
  return fmodf(remainderf(a, divisor) + divisor, divisor);
}
