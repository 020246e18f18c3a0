// OpenCL's built-in functions that have exact results, for the formula and the monitor. A
// device runs its own.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN __attribute__((overloadable, nodebug))

#define FLOAT_BUILTINS(T, f)                                              \
  BUILTIN T fabs(T x) { return __builtin_fabs##f(x); }                    \
  BUILTIN T floor(T x) { return __builtin_floor##f(x); }                  \
  BUILTIN T ceil(T x) { return __builtin_ceil##f(x); }                    \
  BUILTIN T trunc(T x) { return __builtin_trunc##f(x); }                  \
  BUILTIN T round(T x) { return __builtin_round##f(x); }                  \
  BUILTIN T rint(T x) { return __builtin_rint##f(x); }                    \
  BUILTIN T fmod(T x, T y) { return __builtin_fmod##f(x, y); }            \
  BUILTIN T copysign(T x, T y) { return __builtin_copysign##f(x, y); }    \
  BUILTIN T fmin(T x, T y) { return __builtin_fmin##f(x, y); }            \
  BUILTIN T fmax(T x, T y) { return __builtin_fmax##f(x, y); }            \
  BUILTIN T fma(T x, T y, T z) { return __builtin_fma##f(x, y, z); }      \
  BUILTIN T sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; } \
  BUILTIN int isnan(T x) { return x != x; }                               \
  BUILTIN int isinf(T x) { return __builtin_isinf(x) != 0; }              \
  BUILTIN int isfinite(T x) { return __builtin_isfinite(x) != 0; }        \
  BUILTIN int signbit(T x) { return __builtin_copysign##f(1, x) < 0; }
FLOAT_BUILTINS(half, f16)
FLOAT_BUILTINS(float, f)
FLOAT_BUILTINS(double, )
BUILTIN float remainder(float x, float y) { return __builtin_remainderf(x, y); }
BUILTIN double remainder(double x, double y) { return __builtin_remainder(x, y); }

#define CONVERSIONS_TO(T)                          \
  BUILTIN T convert_##T(char x) { return (T)x; }   \
  BUILTIN T convert_##T(uchar x) { return (T)x; }  \
  BUILTIN T convert_##T(short x) { return (T)x; }  \
  BUILTIN T convert_##T(ushort x) { return (T)x; } \
  BUILTIN T convert_##T(int x) { return (T)x; }    \
  BUILTIN T convert_##T(uint x) { return (T)x; }   \
  BUILTIN T convert_##T(long x) { return (T)x; }   \
  BUILTIN T convert_##T(ulong x) { return (T)x; }  \
  BUILTIN T convert_##T(half x) { return (T)x; }   \
  BUILTIN T convert_##T(float x) { return (T)x; }  \
  BUILTIN T convert_##T(double x) { return (T)x; }
CONVERSIONS_TO(half)
CONVERSIONS_TO(float)
CONVERSIONS_TO(double)

#define SELECTIONS(T, Signed)                                \
  BUILTIN T select(T x, T y, Signed c) { return c ? y : x; } \
  BUILTIN T select(T x, T y, u##Signed c) { return c ? y : x; }
SELECTIONS(half, short)
SELECTIONS(float, int)
SELECTIONS(double, long)

#define INTEGER_BUILTINS(T, Signed, Wide)                                           \
  BUILTIN u##Signed abs(T x) { return x < 0 ? -(u##Signed)x : x; }                  \
  BUILTIN T min(T x, T y) { return y < x ? y : x; }                                 \
  BUILTIN T max(T x, T y) { return x < y ? y : x; }                                 \
  BUILTIN T popcount(T x) { return __builtin_popcountg((u##Signed)x); }             \
  BUILTIN T clz(T x) { return __builtin_clzg((u##Signed)x, (int)(8 * sizeof(T))); } \
  BUILTIN T mul_hi(T x, T y) { return (Wide)x * y >> 8 * sizeof(T); }               \
  SELECTIONS(T, Signed)                                                             \
  CONVERSIONS_TO(T)
INTEGER_BUILTINS(char, char, int)
INTEGER_BUILTINS(uchar, char, uint)
INTEGER_BUILTINS(short, short, int)
INTEGER_BUILTINS(ushort, short, uint)
INTEGER_BUILTINS(int, int, long)
INTEGER_BUILTINS(uint, int, ulong)
INTEGER_BUILTINS(long, long, _BitInt(128))
INTEGER_BUILTINS(ulong, long, unsigned _BitInt(128))

// Past 24 bits, the result is the device's own choice.
BUILTIN int mul24(int x, int y) {
  if (min(x, y) < -0x800000 || max(x, y) >= 0x800000) __builtin_unreachable();
  return (uint)x * (uint)y;
}
BUILTIN uint mul24(uint x, uint y) {
  if (max(x, y) >> 24 != 0) __builtin_unreachable();
  return x * y;
}
BUILTIN int mad24(int x, int y, int z) { return (uint)mul24(x, y) + (uint)z; }
BUILTIN uint mad24(uint x, uint y, uint z) { return mul24(x, y) + z; }

// These are many, so only code that calls one has them compiled.
#ifdef WITH_VECTORS
#define EACH_LANE(N, step) \
  for (int i = 0; i < N; ++i) step
#define BY_LANE(R, N, value)         \
  {                                  \
    R##N result = 0;                 \
    EACH_LANE(N, result[i] = value); \
    return result;                   \
  }
#define ACCESSES(T, N, space)                                                           \
  BUILTIN T##N vload##N(size_t place, const space T* p) BY_LANE(T, N, p[place * N + i]) \
      BUILTIN void vstore##N(T##N x, size_t place, space T* p) {                        \
    EACH_LANE(N, p[place * N + i] = x[i]);                                              \
  }
// A vector's condition is its top bit.
#define VECTORS(T, Signed, N)                                                                      \
  ACCESSES(T, N, __global)                                                                         \
  ACCESSES(T, N, __local)                                                                          \
  ACCESSES(T, N, __private)                                                                        \
  BUILTIN T##N select(T##N x, T##N y, Signed##N c) BY_LANE(T, N, c[i] < 0 ? y[i] : x[i])           \
      BUILTIN T##N select(T##N x, T##N y, u##Signed##N c)                                          \
          BY_LANE(T, N, (Signed)c[i] < 0 ? y[i] : x[i]) BUILTIN T##N convert_##T##N(int##N x)      \
              BY_LANE(T, N, (T)x[i]) BUILTIN T##N convert_##T##N(uint##N x) BY_LANE(T, N, (T)x[i]) \
                  BUILTIN T##N convert_##T##N(long##N x) BY_LANE(T, N, (T)x[i])                    \
                      BUILTIN T##N convert_##T##N(float##N x) BY_LANE(T, N, (T)x[i])
#define INTEGER_VECTORS(T, Signed, N)                                       \
  VECTORS(T, Signed, N)                                                     \
  BUILTIN u##Signed##N abs(T##N x) BY_LANE(u##Signed, N, abs((T)x[i]))      \
      BUILTIN T##N min(T##N x, T##N y) BY_LANE(T, N, min((T)x[i], (T)y[i])) \
          BUILTIN T##N max(T##N x, T##N y) BY_LANE(T, N, max((T)x[i], (T)y[i]))
#define FLOAT_VECTORS(T, Signed, N)                                                    \
  VECTORS(T, Signed, N)                                                                \
  BUILTIN T##N fabs(T##N x) BY_LANE(T, N, fabs(x[i])) BUILTIN T##N floor(T##N x)       \
      BY_LANE(T, N, floor(x[i])) BUILTIN T##N trunc(T##N x) BY_LANE(T, N, trunc(x[i])) \
          BUILTIN T##N fmod(T##N x, T##N y) BY_LANE(T, N, fmod(x[i], y[i]))            \
              BUILTIN T##N copysign(T##N x, T##N y) BY_LANE(T, N, copysign(x[i], y[i]))
#define ALL_VECTORS(N)              \
  INTEGER_VECTORS(char, char, N)    \
  INTEGER_VECTORS(uchar, char, N)   \
  INTEGER_VECTORS(short, short, N)  \
  INTEGER_VECTORS(ushort, short, N) \
  INTEGER_VECTORS(int, int, N)      \
  INTEGER_VECTORS(uint, int, N)     \
  INTEGER_VECTORS(long, long, N)    \
  INTEGER_VECTORS(ulong, long, N)   \
  FLOAT_VECTORS(half, short, N)     \
  FLOAT_VECTORS(float, int, N)      \
  FLOAT_VECTORS(double, long, N)
ALL_VECTORS(2)
ALL_VECTORS(4)
ALL_VECTORS(8)
ALL_VECTORS(16)
#endif
