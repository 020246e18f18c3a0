// RUN 0: check %s
#include <hip/hip_runtime.h>

__device__ unsigned f(unsigned a, unsigned b) { return a % b; }
__global__ void kernel(unsigned* x) { x[threadIdx.x] = f(x[threadIdx.x], 3); }
void launch(unsigned* x, hipStream_t stream) { hipLaunchKernelGGL(kernel, dim3(1), dim3(64), 0, stream, x); }
