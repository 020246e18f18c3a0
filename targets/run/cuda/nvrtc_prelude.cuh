// What device code usually takes from the host's C headers, for NVRTC.
#pragma once

#define MODCHECK_INTEGERS(bits, T)   \
  using int##bits##_t = signed T;    \
  using uint##bits##_t = unsigned T; \
  namespace std {                    \
  using ::int##bits##_t;             \
  using ::uint##bits##_t;            \
  }
MODCHECK_INTEGERS(8, char)
MODCHECK_INTEGERS(16, short)
MODCHECK_INTEGERS(32, int)
MODCHECK_INTEGERS(64, long)

#define CHAR_BIT 8
#define INT8_MAX 127
#define INT16_MAX 32767
#define INT32_MAX 2147483647
#define INT64_MAX 9223372036854775807L
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX 18446744073709551615UL
#define INT_MAX INT32_MAX
#define INT_MIN INT32_MIN
#define UINT_MAX UINT32_MAX
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)

namespace std {
using ::abs, ::ceil, ::copysign, ::fabs, ::floor, ::fma, ::fmax, ::fmin, ::fmod, ::isfinite,
    ::isinf, ::isnan;
using ::nearbyint, ::remainder, ::rint, ::round, ::signbit, ::size_t, ::trunc;
}  // namespace std
