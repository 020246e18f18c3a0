// RUN 0: check %s --fn plain
// SHOWS: PROVED
// RUN 1: check %s --fn adds_back
// SHOWS: signed overflow
#include <hip/hip_runtime.h>

__global__ void plain(const unsigned* a, const unsigned* b, unsigned* out, size_t n) {
  for (size_t i = size_t(hipBlockIdx_x) * hipBlockDim_x + hipThreadIdx_x; i < n; i += size_t(gridDim.x) * blockDim.x)
    out[i] = a[i] % b[i];
}
__global__ void adds_back(const int* a, const int* b, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (a[i] % b[i] + b[i]) % b[i];
}
void launch(const int* a, const int* b, int* out, int n) {
  hipLaunchKernelGGL(adds_back, dim3((n + 255) / 256), dim3(256), 0, 0, a, b, out, n);
}
