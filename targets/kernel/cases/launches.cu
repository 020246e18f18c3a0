// RUN 0: check %s --fn guarded
// SHOWS: PROVED
// SHOWS: a size of n
// SHOWS: any blockDim.x up to 1024, just enough gridDim.x
// RUN 0: check %s --fn returns_early
// SHOWS: PROVED
// RUN 1: check %s --fn one_too_many
// SHOWS: outside its buffer
// RUN 1: check %s --fn one_too_few
// SHOWS: unwritten
// RUN 1: check %s --fn no_guard --size n
// RUN 2: check %s --fn no_guard
// SHOWS: it never reads `n`
// RUN 0: check %s --fn no_size
// SHOWS: PROVED
// RUN 1: check %s --fn hard_coded_block
// SHOWS: --constant blockDim.x=256
// RUN 0: check %s --fn hard_coded_block --constant blockDim.x=256
// SHOWS: PROVED
// RUN 0: check %s --fn bounded_block
// SHOWS: PROVED
// RUN 1: check %s --fn narrow_index
// RUN 0: check %s --fn narrow_index --assume 'n <= 65536 - 1024'
// SHOWS: PROVED
// RUN 0: check %s --fn four_each
// SHOWS: PROVED
// RUN 0: check %s --fn four_apart
// SHOWS: PROVED
// RUN 0: check %s --fn rows --size 'w * h' --assume 'w * h < 2**31'
// SHOWS: PROVED
// RUN 2: check %s --fn rows
// SHOWS: several parameters bound what it writes
// RUN 2: check %s --fn pairs
// SHOWS: is not the number of elements
// RUN 0: check %s --fn pairs --size '2 * n'
// SHOWS: PROVED
// RUN 1: check %s --fn wrong_at_one_size
// SHOWS: n = 123457
// RUN 1: check %s --fn wrong_in_one_block
// RUN 1: check %s --fn with_mode
// SHOWS: mode = 77
// RUN 0: check %s --fn with_mode --constant mode=0
// SHOWS: PROVED
// RUN 0: check %s --fn backwards
// SHOWS: PROVED
// RUN 1: check %s --fn skips_one_block_size --engine edges,fuzz
// SHOWS: blockDim.x = 5
// RUN 3: check %s --fn uneven_step --size n --engine prove
// SHOWS: its counter may wrap (launches.cu:
#define KERNEL(name, ...) \
  __global__ void name(const unsigned* a, const unsigned* b, unsigned* out, ##__VA_ARGS__)
#define ID (blockIdx.x * blockDim.x + threadIdx.x)
#define WIDE_ID (size_t(blockIdx.x) * blockDim.x + threadIdx.x)

KERNEL(guarded, int n) {
  const int i = ID;
  if (i < n) out[i] = a[i] % b[i];
}
KERNEL(returns_early, size_t n) {
  const size_t i = WIDE_ID;
  if (i >= n) return;
  out[i] = a[i] % b[i];
}
KERNEL(one_too_many, int n) {
  const int i = ID;
  if (i <= n) out[i] = a[i] % b[i];
}
KERNEL(one_too_few, int n) {
  const int i = ID;
  if (i < n - 1) out[i] = a[i] % b[i];
}
KERNEL(no_guard, int n) { out[ID] = a[ID] % b[ID]; }
KERNEL(no_size) { out[ID] = a[ID] % b[ID]; }
KERNEL(hard_coded_block, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) out[i] = a[i] % b[i];
}
__launch_bounds__(256) KERNEL(bounded_block, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) out[i] = a[i] % b[i];
}
KERNEL(narrow_index, int n) {
  const unsigned short i = ID;
  if (i < n) out[i] = a[i] % b[i];
}
KERNEL(four_each, int n) {
  const size_t first = WIDE_ID * 4;
  for (int k = 0; k < 4; ++k)
    if (first + k < n) out[first + k] = a[first + k] % b[first + k];
}
KERNEL(four_apart, int n) {
  size_t i = size_t(blockIdx.x) * blockDim.x * 4 + threadIdx.x;
  for (int k = 0; k < 4; ++k, i += blockDim.x)
    if (i < n) out[i] = a[i] % b[i];
}
KERNEL(rows, int w, int h) {
  const int x = ID;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) out[y * w + x] = a[y * w + x] % b[y * w + x];
}
KERNEL(pairs, int n) {
  const size_t i = WIDE_ID;
  if (i >= n) return;
  out[2 * i] = a[2 * i] % b[2 * i];
  out[2 * i + 1] = a[2 * i + 1] % b[2 * i + 1];
}
KERNEL(wrong_at_one_size, int n) {
  const int i = ID;
  if (i < n) out[i] = n == 123457 ? a[i] / b[i] : a[i] % b[i];
}
KERNEL(wrong_in_one_block, int n) {
  const int i = ID;
  if (i < n) out[i] = blockIdx.x == 70000 ? a[i] / b[i] : a[i] % b[i];
}
KERNEL(with_mode, int n, int mode) {
  const int i = ID;
  if (i < n) out[i] = mode == 77 ? a[i] / b[i] : a[i] % b[i];
}
KERNEL(backwards, int n) {
  const int i = ID;
  if (i < n) out[n - 1 - i] = a[n - 1 - i] % b[n - 1 - i];
}
KERNEL(skips_one_block_size, size_t n) {
  if (WIDE_ID < n && long(blockDim.x) != 5) out[WIDE_ID] = a[WIDE_ID] % b[WIDE_ID];
}
KERNEL(uneven_step, long n) {
  for (long i = WIDE_ID; i - n < 0; i += long(gridDim.x) * blockDim.x + (i == 9)) out[i] = a[i] % b[i];
}
