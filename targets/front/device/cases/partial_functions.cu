// CUDA's headers call these undefined, though libdevice gives a value.
// NEEDS: __float2int_rd
__device__ int magnitude(int a, int b) {
  const int r = b == -1 ? 0 : a % b;
  return r < 0 ? int(unsigned(r) + unsigned(abs(b))) : r;
}
// RUN 1: check %s --device cpu --fn magnitude --op euclidmod
// SHOWS: b = -2147483648
// RUN 0: check %s --device cpu --fn magnitude --op euclidmod --assume 'b != INT32_MIN'
// SHOWS: PROVED

__device__ unsigned char saturates(unsigned char a, unsigned char b) {
  return __float2int_rd(a * 1e30f) >= 0 ? a % b : 0;
}
// RUN 1: check %s --device cpu --fn saturates
// SHOWS: out of the integer type's range

__device__ unsigned char rounds(unsigned char a, unsigned char b) {
  const bool agree = __float2int_rd(-0.5f - a) == -1 - a && __float2uint_ru(a + 0.25f) == a + 1 &&
                     __double2ll_rz(-0.75 - a) == -a && __double2ull_rn(a + 0.5) == a + (a & 1);
  return agree ? a % b : b;
}
// RUN 0: check %s --device cpu --fn rounds
