// RUN 0: check %s --fn by_reference
// SHOWS: PROVED
// RUN 0: check %s --fn by_value
// SHOWS: PROVED
// RUN 0: check %s --fn by_value --lang hip
// SHOWS: PROVED
// RUN 0: check %s --fn through_views
// SHOWS: PROVED
// RUN 0: check %s --fn through_accessor --type u32
// SHOWS: PROVED
// RUN 1: check %s --fn through_accessor --type u32 -- -DSKIP=2
// SHOWS: misaligned
// A pointer to a variable may become one to a buffer, by each of these ways.
// RUN 1: check %s --fn redirected --size n -- '-DREDIRECT=spare.p = out'
// SHOWS: outside the result
// RUN 1: check %s --fn redirected --size n -- '-DREDIRECT=spare = result'
// SHOWS: outside the result
// RUN 1: check %s --fn redirected --size n -- '-DREDIRECT=[&] { spare.p = result.p; }()'
// SHOWS: outside the result
// RUN 1: check %s --fn redirected --size n -- '-DREDIRECT=spare = copied(result)'
// SHOWS: outside the result
// RUN 1: check %s --fn redirected --size n -- '-DREDIRECT=(n > 0 ? spare : result).p = out'
// SHOWS: outside the result
// RUN 0: check %s --fn redirected --size n
// SHOWS: PROVED
#define KERNEL(name) __global__ void name(const unsigned* a, const unsigned* b, unsigned* out, size_t n)
#define ID (size_t(blockIdx.x) * blockDim.x + threadIdx.x)
#ifndef REDIRECT
#define REDIRECT
#endif

template <class F>
__device__ void for_each(size_t n, F f) {
  for (size_t i = ID; i < n; i += size_t(blockDim.x) * gridDim.x) f(i);
}
template <class T>
struct View {
  T* p;
  size_t length;
  __device__ T& operator[](size_t i) const { return p[i]; }
};
__device__ View<unsigned> copied(View<unsigned> view) { return view; }

KERNEL(by_reference) {
  for_each(n, [&](size_t i) { out[i] = a[i] % b[i]; });
}
KERNEL(by_value) {
  for_each(n, [=](size_t i) { out[i] = a[i] % b[i]; });
}
KERNEL(through_views) {
  const View<const unsigned> x{a, n}, y{b, n};
  const View<unsigned> z{out, n};
  for_each(z.length, [&](size_t i) { z[i] = x[i] % y[i]; });
}
#ifndef SKIP
#define SKIP 0
#endif
struct Buffers {
  char* data[3];
  __device__ char* operator[](int i) const { return data[i] + SKIP; }
};
__global__ void through_accessor(size_t n, Buffers of) {
  if (ID < n) ((unsigned*)of[0])[ID] = ((unsigned*)of[1])[ID] % ((unsigned*)of[2])[ID];
}
KERNEL(redirected) {
  unsigned scratch[2];
  View<unsigned> spare{scratch, 2}, result{out, n};
  REDIRECT;
  if (ID < n) result[ID] = a[ID] % b[ID];
  if (ID == 0 && n == 1) spare[1] = 0;
}
