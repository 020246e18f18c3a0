// RUN 0: check %s --fn exact
// NEEDS: cuda_bf16.h
// SHOWS: floormod f16
// RUN 1: check %s --fn by_quotient
// RUN 0: check %s --fn exact_bf16
// RUN 1: check %s --fn converts
// SHOWS: wrong-value
#include <cuda_bf16.h>
#include <cuda_fp16.h>

static __device__ float in_float(float a, float b) {
  float r = fmodf(a, b);
  if (r == 0) return copysignf(0, b);
  return (r < 0) != (b < 0) ? r + b : r;
}

__device__ __half exact(__half a, __half b) { return __float2half(in_float(__half2float(a), __half2float(b))); }
__device__ __nv_bfloat16 exact_bf16(__nv_bfloat16 a, __nv_bfloat16 b) { return in_float(a, b); }
__device__ half by_quotient(half a, half b) { return b < __half(0) ? a : a - b * hfloor(a / b); }
__device__ int converts(int a, int b) { return a - b * (long long)__float2int_rd(__fdividef(a, b)); }
