// RUN 0: check %s --op truncmod
// SHOWS: truncmod f16
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

__device__ __half f(__half a, __half b) { return __float2half(fmodf(__half2float(a), __half2float(b))); }
