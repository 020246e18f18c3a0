// What CUDA and HIP device code may use without including anything, for Clang with no SDK.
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

struct uint3 {
  unsigned x, y, z;
};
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

extern const __device__ uint3 threadIdx, blockIdx, blockDim, gridDim;
__device__ void __syncthreads();

extern "C" {
__device__ int printf(const char*, ...);
__device__ void* malloc(size_t);
__device__ void free(void*);
[[noreturn]] __device__ void __assert_fail(const char*, const char*, unsigned, const char*);
}
MODCHECK_DEVICE void __trap() { __builtin_trap(); }

#define MODCHECK_MATH(name, parameters, arguments)                                          \
  MODCHECK_DEVICE float name##f parameters(float) { return __builtin_##name##f arguments; } \
  MODCHECK_DEVICE float name parameters(float) { return __builtin_##name##f arguments; }    \
  MODCHECK_DEVICE double name parameters(double) { return __builtin_##name arguments; }     \
  namespace std {                                                                           \
  using ::name;                                                                             \
  using ::name##f;                                                                          \
  }
#define MODCHECK_ONE(T) (T x)
#define MODCHECK_TWO(T) (T x, T y)
#define MODCHECK_THREE(T) (T x, T y, T z)
MODCHECK_MATH(fabs, MODCHECK_ONE, (x))
MODCHECK_MATH(floor, MODCHECK_ONE, (x))
MODCHECK_MATH(ceil, MODCHECK_ONE, (x))
MODCHECK_MATH(trunc, MODCHECK_ONE, (x))
MODCHECK_MATH(round, MODCHECK_ONE, (x))
MODCHECK_MATH(rint, MODCHECK_ONE, (x))
MODCHECK_MATH(nearbyint, MODCHECK_ONE, (x))
MODCHECK_MATH(sqrt, MODCHECK_ONE, (x))
MODCHECK_MATH(fmod, MODCHECK_TWO, (x, y))
MODCHECK_MATH(remainder, MODCHECK_TWO, (x, y))
MODCHECK_MATH(copysign, MODCHECK_TWO, (x, y))
MODCHECK_MATH(fmin, MODCHECK_TWO, (x, y))
MODCHECK_MATH(fmax, MODCHECK_TWO, (x, y))
MODCHECK_MATH(nextafter, MODCHECK_TWO, (x, y))
MODCHECK_MATH(fma, MODCHECK_THREE, (x, y, z))

#define MODCHECK_CLASSIFY(name)                                       \
  MODCHECK_DEVICE bool name(float x) { return __builtin_##name(x); }  \
  MODCHECK_DEVICE bool name(double x) { return __builtin_##name(x); } \
  namespace std {                                                     \
  using ::name;                                                       \
  }
MODCHECK_CLASSIFY(isnan)
MODCHECK_CLASSIFY(isinf)
MODCHECK_CLASSIFY(isfinite)
MODCHECK_CLASSIFY(signbit)

MODCHECK_DEVICE int abs(int x) { return __builtin_abs(x); }
MODCHECK_DEVICE long abs(long x) { return __builtin_labs(x); }
MODCHECK_DEVICE long long abs(long long x) { return __builtin_llabs(x); }
MODCHECK_DEVICE float abs(float x) { return __builtin_fabsf(x); }
MODCHECK_DEVICE double abs(double x) { return __builtin_fabs(x); }
MODCHECK_DEVICE long labs(long x) { return __builtin_labs(x); }
MODCHECK_DEVICE long long llabs(long long x) { return __builtin_llabs(x); }
namespace std {
using ::abs;
}

#define MODCHECK_ORDER(T)                                   \
  MODCHECK_DEVICE T min(T x, T y) { return y < x ? y : x; } \
  MODCHECK_DEVICE T max(T x, T y) { return x < y ? y : x; }
MODCHECK_ORDER(int)
MODCHECK_ORDER(unsigned)
MODCHECK_ORDER(long)
MODCHECK_ORDER(unsigned long)
MODCHECK_ORDER(long long)
MODCHECK_ORDER(unsigned long long)
MODCHECK_DEVICE float min(float x, float y) { return fminf(x, y); }
MODCHECK_DEVICE float max(float x, float y) { return fmaxf(x, y); }
MODCHECK_DEVICE double min(double x, double y) { return fmin(x, y); }
MODCHECK_DEVICE double max(double x, double y) { return fmax(x, y); }

MODCHECK_DEVICE unsigned __umul24(unsigned x, unsigned y) {
  return (x & 0xFFFFFF) * (y & 0xFFFFFF);
}
MODCHECK_DEVICE int __mul24(int x, int y) {
  return unsigned(int(unsigned(x) << 8) >> 8) * unsigned(int(unsigned(y) << 8) >> 8);
}
MODCHECK_DEVICE int __mulhi(int x, int y) { return (long long)x * y >> 32; }
MODCHECK_DEVICE unsigned __umulhi(unsigned x, unsigned y) {
  return (unsigned long long)x * y >> 32;
}
MODCHECK_DEVICE long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
MODCHECK_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return (unsigned __int128)x * y >> 64;
}
MODCHECK_DEVICE int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
MODCHECK_DEVICE int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
MODCHECK_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
MODCHECK_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
MODCHECK_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
MODCHECK_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }

MODCHECK_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
MODCHECK_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
MODCHECK_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
MODCHECK_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
MODCHECK_DEVICE long long __double_as_longlong(double x) {
  return __builtin_bit_cast(long long, x);
}
MODCHECK_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

// These round on their own, and are never fused.
#pragma clang fp contract(off)
MODCHECK_DEVICE float __fadd_rn(float x, float y) { return x + y; }
MODCHECK_DEVICE float __fsub_rn(float x, float y) { return x - y; }
MODCHECK_DEVICE float __fmul_rn(float x, float y) { return x * y; }
MODCHECK_DEVICE float __fdiv_rn(float x, float y) { return x / y; }
MODCHECK_DEVICE float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
MODCHECK_DEVICE double __dadd_rn(double x, double y) { return x + y; }
MODCHECK_DEVICE double __dsub_rn(double x, double y) { return x - y; }
MODCHECK_DEVICE double __dmul_rn(double x, double y) { return x * y; }
MODCHECK_DEVICE double __ddiv_rn(double x, double y) { return x / y; }
MODCHECK_DEVICE double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
#pragma clang fp contract(fast)
