// RUN 0: check %s --fn grid_stride
// SHOWS: PROVED
// SHOWS: any gridDim.x
// RUN 1: check %s --fn int_stride
// RUN 0: check %s --fn int_stride --assume 'n < 2**30 and gridDim.x <= 65535'
// SHOWS: PROVED
// RUN 1: check %s --fn double_stride
// SHOWS: unwritten
// RUN 1: check %s --fn forgets_its_block
// SHOWS: unwritten
// RUN 0: check %s --fn block_stride
// SHOWS: PROVED
// RUN 0: check %s --fn chunks
// SHOWS: PROVED
// RUN 0: check %s --fn moves_pointers
// SHOWS: PROVED
// RUN 0: check %s --fn vector_and_tail
// SHOWS: PROVED
// RUN 1: check %s --fn vector_and_tail -- -DTAIL=/
// RUN 1: check %s --fn no_tail --size n
// SHOWS: unwritten
// RUN 0: check %s --fn vectors
// SHOWS: PROVED
// SHOWS: a size of n * 4
// RUN 0: CUDA_PATH=none check %s --fn vectors --device cpu
// SHOWS: PROVED
// RUN 0: check %s --fn strided_vectors_and_tail
// SHOWS: PROVED
// RUN 0: check %s --fn in_place
// SHOWS: PROVED
// RUN 1: check %s --fn in_place_twice --op floordiv
#define KERNEL(name, ...) \
  __global__ void name(const unsigned* a, const unsigned* b, unsigned* out, ##__VA_ARGS__)
#define ID (size_t(blockIdx.x) * blockDim.x + threadIdx.x)
#define ALL (size_t(gridDim.x) * blockDim.x)
#ifndef TAIL
#define TAIL %
#endif

__device__ uint4 remainders(uint4 x, uint4 y) { return {x.x % y.x, x.y % y.y, x.z % y.z, x.w % y.w}; }

KERNEL(grid_stride, size_t n) {
  for (size_t i = ID; i < n; i += ALL) out[i] = a[i] % b[i];
}
KERNEL(int_stride, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = a[i] % b[i];
}
KERNEL(double_stride, size_t n) {
  for (size_t i = ID; i < n; i += 2 * ALL) out[i] = a[i] % b[i];
}
KERNEL(forgets_its_block, size_t n) {
  for (size_t i = threadIdx.x; i < n; i += ALL) out[i] = a[i] % b[i];
}
KERNEL(block_stride, unsigned n) {
  for (size_t i = threadIdx.x; i < n; i += blockDim.x) out[i] = a[i] % b[i];
}
KERNEL(chunks, size_t n) {
  const size_t end = min(n, (size_t(blockIdx.x) + 1) * 4096);
  for (size_t i = size_t(blockIdx.x) * 4096 + threadIdx.x; i < end; i += blockDim.x)
    out[i] = a[i] % b[i];
}
KERNEL(moves_pointers, long n) {
  const long start = blockIdx.x * 1024L;
  const int count = min(n - start, 1024L);
  a += start, b += start, out += start;
  for (int i = threadIdx.x; i < count; i += blockDim.x) out[i] = a[i] % b[i];
}
KERNEL(vector_and_tail, size_t n) {
  const size_t i = ID * 4;
  if (i + 4 <= n) {
    *(uint4*)(out + i) = remainders(*(const uint4*)(a + i), *(const uint4*)(b + i));
  } else {
    for (size_t k = i; k < n; ++k) out[k] = a[k] TAIL b[k];
  }
}
KERNEL(no_tail, size_t n) {
  const size_t i = ID * 4;
  if (i + 4 <= n) *(uint4*)(out + i) = remainders(*(const uint4*)(a + i), *(const uint4*)(b + i));
}
__global__ void vectors(const uint4* a, const uint4* b, uint4* out, int n) {
  if (ID < n) out[ID] = remainders(a[ID], b[ID]);
}
KERNEL(strided_vectors_and_tail, size_t n) {
  for (size_t i = ID; i < n / 4; i += ALL)
    ((uint4*)out)[i] = remainders(((const uint4*)a)[i], ((const uint4*)b)[i]);
  for (size_t i = n / 4 * 4 + ID; i < n; i += ALL) out[i] = a[i] % b[i];
}
__global__ void in_place(unsigned* x, const unsigned* y, size_t n) {
  for (size_t i = ID; i < n; i += ALL) x[i] %= y[i];
}
__global__ void in_place_twice(unsigned* x, const unsigned* y, size_t n) {
  for (size_t i = ID; i < n; i += blockDim.x) x[i] /= y[i];
}
