// What device code usually takes from the host's headers, for NVRTC.
#pragma once

#define MODCHECK_INTEGERS(name, T)   \
  using int##name##_t = signed T;    \
  using uint##name##_t = unsigned T; \
  namespace std {                    \
  using ::int##name##_t;             \
  using ::uint##name##_t;            \
  }
#define MODCHECK_WIDTH(bits, T, Fast) \
  MODCHECK_INTEGERS(bits, T)          \
  MODCHECK_INTEGERS(_least##bits, T)  \
  MODCHECK_INTEGERS(_fast##bits, Fast)
MODCHECK_WIDTH(8, char, char)
MODCHECK_WIDTH(16, short, long)
MODCHECK_WIDTH(32, int, long)
MODCHECK_WIDTH(64, long, long)
MODCHECK_INTEGERS(max, long)
MODCHECK_INTEGERS(ptr, long)
using ssize_t = long;
using uint = unsigned;

namespace std {
using ::abs, ::ceil, ::copysign, ::fabs, ::floor, ::fma, ::fmax, ::fmin, ::fmod, ::isfinite,
    ::isinf, ::isnan;
using ::ceilf, ::copysignf, ::fabsf, ::floorf, ::fmaf, ::fmodf, ::roundf, ::truncf;
using ::frexp, ::labs, ::ldexp, ::llabs, ::llrint, ::llround, ::lrint, ::lround, ::memcpy, ::modf;
using ::nearbyint, ::remainder, ::rint, ::round, ::signbit, ::size_t, ::trunc;
using ::nextafter, ::printf, ::ptrdiff_t, ::remquo, ::scalbn, ::sqrt;

template <class T>
constexpr const T& min(const T& a, const T& b) {
  return b < a ? b : a;
}

template <class T>
constexpr const T& max(const T& a, const T& b) {
  return a < b ? b : a;
}

template <class T>
constexpr const T& clamp(const T& value, const T& low, const T& high) {
  return std::min(std::max(value, low), high);
}
}  // namespace std
