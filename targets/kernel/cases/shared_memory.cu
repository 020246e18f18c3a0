// RUN 0: check %s --fn staged --constant blockDim.x=64 --time 300ms
// SHOWS: TESTED
// SHOWS: there is no proof, because the code waits at a barrier
// RUN 1: check %s --fn staged --constant blockDim.x=64 -- -DBARRIER=
// RUN 1: check %s --fn staged --constant blockDim.x=128
// RUN 0: check %s --fn dynamic --time 300ms
// SHOWS: TESTED
#ifndef BARRIER
#define BARRIER __syncthreads()
#endif

__global__ void staged(const unsigned* a, const unsigned* b, unsigned* out, int n) {
  __shared__ unsigned tile[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int mirror = blockIdx.x * blockDim.x + (blockDim.x - 1 - threadIdx.x);
  if (mirror < n) tile[blockDim.x - 1 - threadIdx.x] = b[mirror];
  BARRIER;
  if (i < n) out[i] = a[i] % tile[threadIdx.x];
}

__global__ void dynamic(const unsigned* a, const unsigned* b, unsigned* out, int n) {
  extern __shared__ unsigned tile[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) tile[threadIdx.x] = b[i];
  __syncthreads();
  if (i < n) out[i] = a[i] % tile[threadIdx.x];
}
