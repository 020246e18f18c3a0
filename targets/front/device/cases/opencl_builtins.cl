// Holds each built-in function to the specification's own description. The imitation runs beside
// the driver's, so both must agree with it.
// RUN 0: check %s --fn integers --device opencl --engine edges,fuzz --time 2s
// RUN 0: check %s --fn floats --device opencl --engine edges,fuzz --time 2s

#define INTEGERS(T, U, BITS)                                                                    \
  bool agrees_##T(T x, T y) {                                                                   \
    int ones = 0, zeros = BITS;                                                                 \
    for (int k = 0; k < BITS; ++k) {                                                            \
      if ((U)x >> k & 1) ++ones, zeros = BITS - 1 - k;                                          \
    }                                                                                           \
    return abs(x) == (U)(x < 0 ? 0 - (U)x : (U)x) && min(x, y) == (y < x ? y : x) &&            \
           max(x, y) == (x < y ? y : x) && popcount(x) == ones && clz(x) == zeros &&            \
           select(x, y, (U)(x ^ y)) == (x != y ? y : x) && convert_int(x) == (int)x &&          \
           convert_uchar(x) == (uchar)x && convert_long(x) == (long)x &&                        \
           convert_float(x) == (float)x && convert_double(x) == (double)x &&                    \
           (BITS == 64 || mul_hi(x, y) == (T)((ulong)x * (ulong)y >> BITS));                    \
  }
INTEGERS(char, uchar, 8)
INTEGERS(uchar, uchar, 8)
INTEGERS(short, ushort, 16)
INTEGERS(ushort, ushort, 16)
INTEGERS(int, uint, 32)
INTEGERS(uint, uint, 32)
INTEGERS(long, ulong, 64)
INTEGERS(ulong, ulong, 64)

ulong integers(ulong a, ulong b) {
  const ulong middle = (a >> 32) * (uint)b + ((ulong)(uint)a * (uint)b >> 32);
  const ulong high = (a >> 32) * (b >> 32) + (middle >> 32) + (((uint)a * (b >> 32) + (uint)middle) >> 32);
  const int i = (int)a >> 8, j = (int)b >> 8;
  const uint u = (uint)a >> 8, v = (uint)b >> 8;
  const bool agree = agrees_char(a, b) && agrees_uchar(a, b) && agrees_short(a, b) && agrees_ushort(a, b) &&
                     agrees_int(a, b) && agrees_uint(a, b) && agrees_long(a, b) && agrees_ulong(a, b) &&
                     mul_hi(a, b) == high &&
                     mul_hi((long)a, (long)b) == high - ((long)a < 0 ? b : 0) - ((long)b < 0 ? a : 0) &&
                     mul24(u, v) == u * v && mad24(u, v, u) == u * v + u &&
                     mul24(i >> 9, j >> 9) == (i >> 9) * (j >> 9) && mad24(i >> 9, j >> 9, i) == (i >> 9) * (j >> 9) + i;
  return a % b + !agree;
}

#define FLOATS(T, I)                                                                             \
  bool agrees_##T(T x, T y) {                                                                    \
    const bool is_negative = as_##I(x) < 0;                                                      \
    if (isnan(x) != (x != x) || isinf(x) != (x == x && x - x != 0) || isfinite(x) != (x - x == 0) || \
        signbit(x) != is_negative || sign(x) != (x > 0) - (x < 0))                               \
      return false;                                                                              \
    if (x != x) return y != y || (fmin(x, y) == y && fmax(x, y) == y);                           \
    const T size = is_negative ? -x : x;                                                         \
    if (fabs(x) != size || copysign((T)2, x) != (is_negative ? -2 : 2) ||                        \
        (y == y && (fmin(x, y) != (y < x ? y : x) || fmax(x, y) != (x < y ? y : x) ||            \
                    select(x, y, (I)(x < y)) != (x < y ? y : x))))                               \
      return false;                                                                              \
    if (size > 0x1p22f) return true;                                                             \
    const T whole = (int)x, part = x - whole, away = whole + (is_negative ? -1 : 1);             \
    const bool is_odd = (int)x & 1;                                                              \
    return trunc(x) == whole && floor(x) == whole - (part < 0) && ceil(x) == whole + (part > 0) && \
           convert_int(x) == whole && round(x) == (fabs(part) >= 0.5f ? away : whole) &&         \
           rint(x) == (fabs(part) > 0.5f || (fabs(part) == 0.5f && is_odd) ? away : whole) &&    \
           fmod(x, (T)1) == part && remainder(x, (T)1) == x - rint(x) && fma(whole, (T)-1, x) == part; \
  }
FLOATS(float, int)
FLOATS(double, long)

ulong floats(ulong a, ulong b) {
  const ulong mixed = a * 0x9E3779B97F4A7C15;
  const bool agree = agrees_float(as_float((uint)a), as_float((uint)b)) && agrees_double(as_double(a), as_double(b)) &&
                     agrees_float((short)mixed * 0.25f, 1) && agrees_double((short)mixed * 0.25, 1);
  return a % b + !agree;
}
