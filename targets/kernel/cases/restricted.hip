// RUN 0: check %s --fn plain
// SHOWS: PROVED
// RUN 0: check %s --fn in_lambda
// SHOWS: PROVED
// RUN 0: check %s --fn in_helper
// SHOWS: PROVED
// RUN 0: check %s --fn twice_to_helper --time 1s
// SHOWS: a restricted pointer of step
// RUN 0: check %s --fn vectors
// SHOWS: PROVED
// SHOWS: a size of n * 2
#include <hip/hip_runtime.h>
#define PARAMETERS(T) const T* __restrict__ a, const T* __restrict__ b, T* __restrict__ out, size_t n
#define ID (size_t(blockIdx.x) * blockDim.x + threadIdx.x)

__global__ void plain(PARAMETERS(unsigned)) {
  if (ID < n) out[ID] = a[ID] % b[ID];
}
__global__ void in_lambda(PARAMETERS(unsigned)) {
  const auto set = [&](size_t i) { out[i] = a[i] % b[i]; };
  if (ID < n) set(ID);
}
__device__ void step(PARAMETERS(unsigned)) {
  if (ID < n) out[ID] = a[ID] % b[ID];
}
__global__ void in_helper(PARAMETERS(unsigned)) { step(a, b, out, n); }
__global__ void twice_to_helper(unsigned* __restrict__ x, const unsigned* __restrict__ y, size_t n) {
  step(x, y, x, n);
}
__global__ void vectors(PARAMETERS(uint2)) {
  if (ID < n) out[ID] = make_uint2(a[ID].x % b[ID].x, a[ID].y % b[ID].y);
}
