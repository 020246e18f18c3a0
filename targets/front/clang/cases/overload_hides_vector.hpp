#include <cmath>
namespace lanes {
template <class T> struct pack { T v[4]; };
using std::fmod;
template <class T>
pack<T> fmod(pack<T> const& a, pack<T> const& b) {
  pack<T> r;
  for (int i = 0; i < 4; ++i) r.v[i] = a.v[i] - std::trunc(a.v[i] / b.v[i]) * b.v[i];
  return r;
}
}
// RUN 2: check %s --fn lanes::fmod --op truncmod --type f32
// SHOWS: wrong signature
