// The exact functions that CUDA and HIP code may use without including anything, for Clang with no
// SDK. `cases/device_functions.cu` holds each one to the SDK's own.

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
// A GPU's back end does not compute `__builtin_fmod` exactly, so the SDKs have functions for it.
extern "C" __attribute__((device)) float __nv_fmodf(float, float);
extern "C" __attribute__((device)) double __nv_fmod(double, double);
#define __builtin_fmodf __nv_fmodf
#define __builtin_fmod __nv_fmod
MODCHECK_MATH(fmod, MODCHECK_TWO, (x, y))
#undef __builtin_fmodf
#undef __builtin_fmod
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

// The two SDKs give some of these different signs.
#ifdef __HIP__
using modcheck_count = unsigned;
using modcheck_product = int;
#else
using modcheck_count = int;
using modcheck_product = unsigned;
#endif
MODCHECK_DEVICE modcheck_product __umul24(unsigned x, unsigned y) {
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
MODCHECK_DEVICE modcheck_count __ffs(int x) { return __builtin_ffs(x); }
MODCHECK_DEVICE modcheck_count __ffsll(long long x) { return __builtin_ffsll(x); }
MODCHECK_DEVICE modcheck_count __popc(unsigned x) { return __builtin_popcount(x); }
MODCHECK_DEVICE modcheck_count __popcll(unsigned long long x) { return __builtin_popcountll(x); }

MODCHECK_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
MODCHECK_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
MODCHECK_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
MODCHECK_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
MODCHECK_DEVICE long long __double_as_longlong(double x) {
  return __builtin_bit_cast(long long, x);
}
MODCHECK_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

// In CUDA these round on their own, and are never fused. In HIP they are the plain operators.
#ifdef __HIP__
#define MODCHECK_UNFUSED
#else
#define MODCHECK_UNFUSED _Pragma("clang fp contract(off)")
#endif
#define MODCHECK_ROUNDED(T, name, op) \
  MODCHECK_DEVICE T name(T x, T y) { MODCHECK_UNFUSED return x op y; }
MODCHECK_ROUNDED(float, __fadd_rn, +)
MODCHECK_ROUNDED(float, __fsub_rn, -)
MODCHECK_ROUNDED(float, __fmul_rn, *)
MODCHECK_ROUNDED(float, __fdiv_rn, /)
MODCHECK_ROUNDED(double, __dadd_rn, +)
MODCHECK_ROUNDED(double, __dsub_rn, -)
MODCHECK_ROUNDED(double, __dmul_rn, *)
MODCHECK_ROUNDED(double, __ddiv_rn, /)
MODCHECK_DEVICE float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
MODCHECK_DEVICE double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
