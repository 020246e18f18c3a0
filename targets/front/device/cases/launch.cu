// RUN 0: check %s --device cpu -- -lineinfo -gencode arch=compute_90,code=sm_90 -Xptxas -v -rdc=true
#include <cuda_runtime.h>

__device__ unsigned f(unsigned a, unsigned b) { return __CUDA_ARCH__ == 900 ? a % b : 0; }
__global__ void kernel(unsigned* x) { x[threadIdx.x] = f(x[threadIdx.x], 3); }
void launch(unsigned* x, cudaStream_t stream) { kernel<<<dim3(1), 64, 0, stream>>>(x); }
