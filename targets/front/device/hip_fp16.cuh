// Stands in for <hip/hip_fp16.h>, so that no ROCm is needed. There too, `__half` computes as
// `_Float16` does.
#pragma once

using __half = _Float16;
using half = __half;

MODCHECK_DEVICE float __half2float(__half x) { return x; }
MODCHECK_DEVICE __half __float2half(float x) { return x; }
MODCHECK_DEVICE __half __float2half_rn(float x) { return x; }
MODCHECK_DEVICE __half __hadd(__half x, __half y) { return x + y; }
MODCHECK_DEVICE __half __hsub(__half x, __half y) { return x - y; }
MODCHECK_DEVICE __half __hmul(__half x, __half y) { return x * y; }
MODCHECK_DEVICE __half __hdiv(__half x, __half y) { return x / y; }
MODCHECK_DEVICE __half __hneg(__half x) { return -x; }
MODCHECK_DEVICE __half __habs(__half x) { return __builtin_fabsf16(x); }
MODCHECK_DEVICE __half hfloor(__half x) { return __builtin_floorf16(x); }
MODCHECK_DEVICE __half hceil(__half x) { return __builtin_ceilf16(x); }
MODCHECK_DEVICE __half htrunc(__half x) { return __builtin_truncf16(x); }
MODCHECK_DEVICE bool __hisnan(__half x) { return x != x; }
