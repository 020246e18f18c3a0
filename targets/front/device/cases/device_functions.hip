// RUN 0: check %s --fn compared --device cpu --engine edges,fuzz --time 2s --assume "a < 2**15 and b < 32"
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include "support/device_functions.h"

// RUN 0: check %s --fn halves --device cpu --engine edges,fuzz --time 2s --assume "a < 2**15 and b < 32"
namespace imitation {
#include "../hip_fp16.cuh"
}
__device__ unsigned short halves(unsigned short a, unsigned short b) {
  const unsigned short other = a * 40503 + b * 2053;
  const __half x = __ushort_as_half(a * 2 + b), y = __ushort_as_half(other);
  const _Float16 p = as<_Float16>(a * 2 + b), q = as<_Float16>(other);
  const float wide = as<float>(a << 17 | other);
#define HALF(name, theirs, ours) same(__half2float(name theirs), float(imitation::name ours))
  const bool agree = same(__half2float(x), imitation::__half2float(p)) && HALF(__float2half, (wide), (wide)) &&
      HALF(__float2half_rn, (wide), (wide)) && HALF(__hadd, (x, y), (p, q)) && HALF(__hsub, (x, y), (p, q)) &&
      HALF(__hmul, (x, y), (p, q)) && HALF(__hdiv, (x, y), (p, q)) && HALF(__hneg, (x), (p)) && HALF(__habs, (x), (p)) &&
      HALF(hfloor, (x), (p)) && HALF(hceil, (x), (p)) && HALF(htrunc, (x), (p)) && __hisnan(x) == imitation::__hisnan(p);
  return a % b + !agree;
}
