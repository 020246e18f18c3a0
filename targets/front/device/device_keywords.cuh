// The keywords and types that CUDA and HIP code may use without including anything, for Clang with
// no SDK.
#pragma clang system_header

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __align__(n) __attribute__((aligned(n)))
#ifdef __HIP__
#define __HIP_PLATFORM_AMD__ 1
#else
#define __CUDACC__ 1
#endif

#define MODCHECK_DEVICE static inline __attribute__((device, nodebug))

using size_t = __SIZE_TYPE__;

struct dim3 {
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  unsigned x, y, z;
};

// What Clang turns a kernel's launch into.
#ifdef __HIP__
using hipStream_t = struct ihipStream_t*;
enum hipError_t { hipSuccess };
extern "C" hipError_t __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = nullptr);
extern "C" hipError_t hipLaunchKernel(const void*, dim3, dim3, void**, size_t, hipStream_t);
hipError_t hipGetLastError();
hipError_t hipDeviceSynchronize();
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) \
  kernel<<<grid, block, shared, stream>>>(__VA_ARGS__)
#else
using cudaStream_t = struct CUstream_st*;
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void* = nullptr);
#endif

__device__ void __syncthreads();

extern "C" {
__device__ int printf(const char*, ...);
__device__ void* malloc(size_t);
__device__ void free(void*);
[[noreturn]] __device__ void __assert_fail(const char*, const char*, unsigned, const char*);
}
#include <assert.h>
MODCHECK_DEVICE void __trap() { __builtin_trap(); }
