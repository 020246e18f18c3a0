// RUN 0: check %s --fn 'binary<unsigned, Remainder>'
// SHOWS: PROVED
// RUN 0: check %s --fn plain --type u16,u64
// SHOWS: 2 proved
// RUN 2: check %s --fn binary --type u32
// SHOWS: give its arguments
// RUN 0: check %s --fn in_a_struct
// SHOWS: PROVED
// RUN 1: check %s --fn swapped
// RUN 0: check %s --fn swapped --bind a=x,b=y
// SHOWS: PROVED
// RUN 2: check %s --fn swapped --bind a=z
// SHOWS: has no array or number 'z'
// RUN 2: check %s --fn by_scalar
// SHOWS: --bind b=NAME
// RUN 2: check %s --fn by_scalar --divisor 7
// SHOWS: --bind b=d
// RUN 0: check %s --fn by_scalar --divisor 7 --bind b=d
// SHOWS: PROVED
// RUN 2: check %s --fn both
// SHOWS: writes several arrays
// RUN 0: check %s --fn both --bind out=quotients --op floordiv
// SHOWS: PROVED
// RUN 1: check %s --fn spoils_an_operand --bind out=out
// SHOWS: a write that is outside the result
// RUN 2: check %s --fn mixed_types
// SHOWS: has another type
// RUN 0: check %s --fn restricted
// SHOWS: PROVED
// RUN 2: check %s --fn restricted --size m
// SHOWS: unknown name 'm'
// RUN 2: check %s --fn restricted --constant blockDim.x=2000
// SHOWS: from 1 to 1024
// RUN 2: check %s --fn restricted --assume 'a < n'
// SHOWS: cannot also name `n`
// RUN 0: check %s --fn restricted --device none
// SHOWS: PROVED
// RUN 0: check %s --fn in_bytes --type u32
// SHOWS: PROVED
#define ID (size_t(blockIdx.x) * blockDim.x + threadIdx.x)

struct Remainder {
  template <class T> __device__ T operator()(T x, T y) const { return x % y; }
};
template <class T, class Op>
__global__ void binary(const T* a, const T* b, T* out, size_t n, Op op) {
  if (ID < n) out[ID] = op(a[ID], b[ID]);
}
template <class T>
__global__ void plain(const T* a, const T* b, T* out, size_t n) {
  if (ID < n) out[ID] = a[ID] % b[ID];
}
struct Arguments {
  int n;
  const unsigned* a;
  const unsigned* b;
  unsigned* out;
};
__global__ void in_a_struct(Arguments p) {
  if (ID < p.n) p.out[ID] = p.a[ID] % p.b[ID];
}
__global__ void swapped(unsigned* out, const unsigned* y, const unsigned* x, size_t n) {
  if (ID < n) out[ID] = x[ID] % y[ID];
}
__global__ void by_scalar(const unsigned* a, unsigned d, unsigned* out, size_t n) {
  if (ID < n) out[ID] = a[ID] % d;
}
__global__ void both(const unsigned* a, const unsigned* b, unsigned* quotients, unsigned* rests, size_t n) {
  if (ID >= n) return;
  quotients[ID] = a[ID] / b[ID];
  rests[ID] = a[ID] % b[ID];
}
__global__ void spoils_an_operand(unsigned* a, const unsigned* b, unsigned* out, size_t n) {
  if (ID < n) out[ID] = a[ID] % b[ID];
  if (ID < n && ID == 5000) a[ID] = 0;
}
__global__ void mixed_types(const unsigned* a, const unsigned short* b, unsigned* out, size_t n) {
  if (ID < n) out[ID] = a[ID] % b[ID];
}
__global__ void restricted(const unsigned* __restrict__ a, const unsigned* __restrict__ b, unsigned* __restrict__ out, size_t n) {
  if (ID < n) out[ID] = __ldg(a + ID) % b[ID];
}

void launch(const unsigned* a, const unsigned* b, unsigned* out, size_t n) {
  binary<<<(n + 255) / 256, 256>>>(a, b, out, n, Remainder{});
}

__global__ void in_bytes(const char* a, const char* b, char* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) ((unsigned*)out)[i] = ((const unsigned*)a)[i] % ((const unsigned*)b)[i];
}
