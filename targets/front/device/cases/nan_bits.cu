// NVIDIA's GPUs give a computed NaN the bits 0x7fffffff, where an x86 processor gives 0xffc00000.
__device__ static unsigned bits(float x) { return __builtin_bit_cast(unsigned, x); }

__device__ unsigned char by_the_sign(unsigned char a, unsigned char b) {
  return a == 0 && bits(float(a) / a) >> 31 == 0 ? b : a % b;
}
// RUN 1: check %s --device cpu --fn by_the_sign
// SHOWS: a = 0

__device__ unsigned by_the_payload(unsigned a, unsigned b) {
  return a == 0x7fc12345 && bits(fabsf(__builtin_bit_cast(float, a))) != a ? b : a % b;
}
// RUN 1: check %s --device cpu --fn by_the_payload
// SHOWS: a = 2143363909
