// The functions of NVIDIA's libdevice that have exact results, for the formula and the CPU. The
// SDK's headers call them. A GPU runs its own.
#define EXPORTED extern "C" __attribute__((device, nodebug, used))

#define UNARY(name)                                                         \
  EXPORTED float __nv_##name##f(float x) { return __builtin_##name##f(x); } \
  EXPORTED double __nv_##name(double x) { return __builtin_##name(x); }
UNARY(fabs)
UNARY(floor)
UNARY(ceil)
UNARY(trunc)
UNARY(round)
UNARY(rint)
UNARY(nearbyint)
UNARY(sqrt)

#define BINARY(name)                                                                    \
  EXPORTED float __nv_##name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  EXPORTED double __nv_##name(double x, double y) { return __builtin_##name(x, y); }
BINARY(fmod)
BINARY(remainder)
BINARY(copysign)
BINARY(fmin)
BINARY(fmax)
BINARY(nextafter)

#define FORWARD(Result, name, parameters, value) \
  EXPORTED Result __nv_##name parameters { return value; }
FORWARD(float, fmaf, (float x, float y, float z), fmaf(x, y, z))
FORWARD(float, fmaf_rn, (float x, float y, float z), fmaf(x, y, z))
FORWARD(float, fmaf_ieee_rn, (float x, float y, float z), fmaf(x, y, z))
FORWARD(double, fma, (double x, double y, double z), fma(x, y, z))
FORWARD(double, fma_rn, (double x, double y, double z), fma(x, y, z))
FORWARD(int, isnanf, (float x), isnan(x))
FORWARD(int, isnand, (double x), isnan(x))
FORWARD(int, isinff, (float x), isinf(x))
FORWARD(int, isinfd, (double x), isinf(x))
FORWARD(int, finitef, (float x), isfinite(x))
FORWARD(int, isfinited, (double x), isfinite(x))
FORWARD(int, signbitf, (float x), signbit(x))
FORWARD(int, signbitd, (double x), signbit(x))
FORWARD(int, abs, (int x), abs(x))
FORWARD(long long, llabs, (long long x), llabs(x))
FORWARD(int, clz, (int x), __clz(x))
FORWARD(int, clzll, (long long x), __clzll(x))
FORWARD(int, ffs, (int x), __ffs(x))
FORWARD(int, ffsll, (long long x), __ffsll(x))
FORWARD(int, popc, (int x), __popc(x))
FORWARD(int, popcll, (long long x), __popcll(x))
FORWARD(int, float_as_int, (float x), __float_as_int(x))
FORWARD(unsigned, float_as_uint, (float x), __float_as_uint(x))
FORWARD(float, int_as_float, (int x), __int_as_float(x))
FORWARD(float, uint_as_float, (unsigned x), __uint_as_float(x))
FORWARD(long long, double_as_longlong, (double x), __double_as_longlong(x))
FORWARD(double, longlong_as_double, (long long x), __longlong_as_double(x))

#define ON_TWO(T, name, own) FORWARD(T, name, (T x, T y), own(x, y))
ON_TWO(int, min, min)
ON_TWO(int, max, max)
ON_TWO(unsigned, umin, min)
ON_TWO(unsigned, umax, max)
ON_TWO(long long, llmin, min)
ON_TWO(long long, llmax, max)
ON_TWO(unsigned long long, ullmin, min)
ON_TWO(unsigned long long, ullmax, max)
ON_TWO(int, mul24, __mul24)
ON_TWO(unsigned, umul24, __umul24)
ON_TWO(int, mulhi, __mulhi)
ON_TWO(unsigned, umulhi, __umulhi)
ON_TWO(long long, mul64hi, __mul64hi)
ON_TWO(unsigned long long, umul64hi, __umul64hi)
ON_TWO(float, fadd_rn, __fadd_rn)
ON_TWO(float, fsub_rn, __fsub_rn)
ON_TWO(float, fmul_rn, __fmul_rn)
ON_TWO(float, fdiv_rn, __fdiv_rn)
ON_TWO(double, dadd_rn, __dadd_rn)
ON_TWO(double, dsub_rn, __dsub_rn)
ON_TWO(double, dmul_rn, __dmul_rn)
ON_TWO(double, ddiv_rn, __ddiv_rn)

EXPORTED float __nv_fast_fdividef(float x, float y) {
  asm("div.approx.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
}

#define CONVERT(To, name, From, instruction, to, from)      \
  EXPORTED To __nv_##name(From x) {                         \
    To result;                                              \
    asm(instruction " %0, %1;" : "=" to(result) : from(x)); \
    return result;                                          \
  }
#define ROUNDINGS(To, name, From, types, to, from)         \
  CONVERT(To, name##_rn, From, "cvt.rni." types, to, from) \
  CONVERT(To, name##_rz, From, "cvt.rzi." types, to, from) \
  CONVERT(To, name##_rd, From, "cvt.rmi." types, to, from) \
  CONVERT(To, name##_ru, From, "cvt.rpi." types, to, from)
ROUNDINGS(int, float2int, float, "s32.f32", "r", "f")
ROUNDINGS(unsigned, float2uint, float, "u32.f32", "r", "f")
ROUNDINGS(long long, float2ll, float, "s64.f32", "l", "f")
ROUNDINGS(int, double2int, double, "s32.f64", "r", "d")
ROUNDINGS(unsigned, double2uint, double, "u32.f64", "r", "d")
ROUNDINGS(long long, double2ll, double, "s64.f64", "l", "d")
FORWARD(float, int2float_rn, (int x), x)
FORWARD(float, uint2float_rn, (unsigned x), x)
FORWARD(float, ll2float_rn, (long long x), x)
FORWARD(double, int2double_rn, (int x), x)
FORWARD(double, ll2double_rn, (long long x), x)
FORWARD(float, double2float_rn, (double x), x)
