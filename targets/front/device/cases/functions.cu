template <class T>
__host__ __device__ __forceinline__ T rem(T a, T b) {
#ifdef __CUDA_ARCH__
  return a % b;
#else
  return 0;
#endif
}
// RUN 0: check %s --fn rem --type u32,u64
// SHOWS: 2 proved

// A GPU has no traps.
// RUN 1: check %s --fn rem --op truncmod --type i32
// SHOWS: undefined  INT_MIN % -1
// OMITS: crash

__device__ unsigned by_three(unsigned a, unsigned b) { return __umulhi(a, 0xAAAAAAABu) >> 1; }
// RUN 0: check %s --fn by_three --op floordiv --divisor 3
// SHOWS: PROVED

__global__ void kernel(unsigned* out) { out[threadIdx.x] = rem(threadIdx.x, 3u); }
