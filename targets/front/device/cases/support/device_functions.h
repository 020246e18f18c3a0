// Holds each function of the imitation to the SDK's own, in its type and its values.
#include "samples.h"

namespace imitation {
#define MODCHECK_DEVICE static inline __attribute__((device, nodebug))
#include "../../device_functions.cuh"
#include "../../device_vectors.cuh"
}  // namespace imitation

#define LAYOUT(T) static_assert(sizeof(::T) == sizeof(imitation::T) && alignof(::T) == alignof(imitation::T), #T);
#define VECTORS(name) LAYOUT(name##1) LAYOUT(name##2) LAYOUT(name##3) LAYOUT(name##4) \
  static_assert(__is_same(decltype(::name##4::w), decltype(imitation::name##4::w)), #name);
VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint)
VECTORS(long) VECTORS(ulong) VECTORS(longlong) VECTORS(ulonglong) VECTORS(float) VECTORS(double)

#define SAME(call) same(::call, imitation::call)
#define ONE(name) (SAME(name##f(f)) && SAME(name(f)) && SAME(name(d)))
#define TWO(name) (SAME(name##f(f, g)) && SAME(name(f, g)) && SAME(name(d, e)))
#define CLASS(name) (!::name(f) == !imitation::name(f) && !::name(d) == !imitation::name(d))
#define ORDER(T) (SAME(min(T(x), T(y))) && SAME(max(T(x), T(y))))

__device__ bool agrees(int check, unsigned long long x, unsigned long long y, unsigned long long z) {
  const float f = as<float>(x), g = as<float>(y), h = as<float>(z);
  const double d = as<double>(x), e = as<double>(y), c = as<double>(z);
  const int i = x, j = y;
  const long long l = x, m = y;
  using LongLong = long long;
  using UnsignedLong = unsigned long;
  using UnsignedLongLong = unsigned long long;
  switch (check) {
    case 1: return ONE(fabs) && ONE(floor) && ONE(ceil) && ONE(trunc) && ONE(sqrt);
    case 2: return ONE(round) && ONE(rint) && ONE(nearbyint);
    case 3: return TWO(fmod) && TWO(remainder) && TWO(copysign) && TWO(nextafter);
    case 4: return (f == 0 && g == 0) || (d == 0 && e == 0) || (TWO(fmin) && TWO(fmax) && SAME(min(f, g)) && SAME(max(f, g)) && SAME(min(d, e)) && SAME(max(d, e)));
    case 5: return SAME(fmaf(f, g, h)) && SAME(fma(f, g, h)) && SAME(fma(d, e, c)) && SAME(__fmaf_rn(f, g, h)) && SAME(__fma_rn(d, e, c));
    case 6: return CLASS(isnan) && CLASS(isinf) && CLASS(isfinite) && CLASS(signbit);
    case 7: return SAME(abs(i | 1)) && SAME(abs(long(l | 1))) && SAME(abs(l | 1)) && SAME(abs(f)) && SAME(abs(d)) && SAME(labs(l | 1)) && SAME(llabs(l | 1));
    case 8: return ORDER(int) && ORDER(unsigned) && ORDER(long) && ORDER(UnsignedLong) && ORDER(LongLong) && ORDER(UnsignedLongLong);
    case 9: return SAME(__mul24(i, j)) && SAME(__umul24(i, j)) && SAME(__mulhi(i, j)) && SAME(__umulhi(i, j));
    case 10: return SAME(__mul64hi(l, m)) && SAME(__umul64hi(x, y));
    case 11: return SAME(__clz(i)) && SAME(__clzll(l)) && SAME(__ffs(i)) && SAME(__ffsll(l)) && SAME(__popc(i)) && SAME(__popcll(x));
    case 12: return SAME(__float_as_int(f)) && SAME(__float_as_uint(f)) && SAME(__int_as_float(i)) && SAME(__uint_as_float(i)) && SAME(__double_as_longlong(d)) && SAME(__longlong_as_double(l));
    case 13: return SAME(__fadd_rn(f, g)) && SAME(__fsub_rn(f, g)) && SAME(__fmul_rn(f, g)) && SAME(__fdiv_rn(f, g));
    case 14: return SAME(__dadd_rn(d, e)) && SAME(__dsub_rn(d, e)) && SAME(__dmul_rn(d, e)) && SAME(__ddiv_rn(d, e));
    default: return true;
  }
}
