#include <cmath>

template <class T>
T floormod(T a, T b) {
  if constexpr (T(0.5) != T(0)) {
    const T r = T(std::fmod(double(a), double(b)));
    if (r == 0) return T(std::copysign(0.0, double(b)));
    return (r < 0) == (b < 0) ? r : T(r + b);
  } else {
    if (T(-1) < 0 && b == T(-1)) return 0;
    const T r = a % b;
    return r != 0 && (r < 0) != (b < 0) ? r + b : r;
  }
}
