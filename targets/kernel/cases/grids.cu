// Blocks that do not advance leave elements unwritten, in any grid.
// RUN 1: check %s --fn rounds_share_down
// SHOWS: unwritten
// RUN 1: check %s --fn stalls_when_long
// SHOWS: unwritten
// RUN 1: check %s --fn stalls_in_widest_block
// SHOWS: blockDim.x = 1024
// Blocks that overlap are complete only in a grid that nobody launches.
// RUN 3: check %s --fn forgets_block_size
// SHOWS: both write element
// RUN 3: check %s --fn forgets_unrolling
// SHOWS: both write element
// RUN 3: check %s --fn overlaps_when_wide
// SHOWS: both write element
// RUN 0: check %s --fn forgets_block_size --assume 'gridDim.x == n'
// SHOWS: PROVED
// SHOWS: the stated gridDim.x
// RUN 1: check %s --fn forgets_block_size --size n --assume 'gridDim.x == (n + 255) // 256'
// RUN 0: check %s --fn clamps
// SHOWS: PROVED
// An index that is clamped or wraps around still has the stride of its blocks.
// RUN 0: check %s --fn clamps_unguarded
// SHOWS: PROVED
// SHOWS: a size of n
// RUN 0: check %s --fn rotates --time 2s --engine edges,fuzz
// RUN 0: check %s --fn rotates_back --time 2s --engine edges,fuzz
// RUN 2: check %s --fn wraps
// SHOWS: where it writes depends on `n`
// A write that is peeled off does not decide the grid.
// RUN 0: check %s --fn peels_first -- -DOTHERS=%
// SHOWS: PROVED
// SHOWS: any gridDim.x
// RUN 1: check %s --fn peels_first -- -DOTHERS=/
// A grid that is stated replaces the one that is inferred.
// RUN 1: check %s --fn guarded --constant blockDim.x=256 --assume 'gridDim.x == n // 256'
// SHOWS: unwritten
// RUN 0: check %s --fn guarded --constant blockDim.x=256 --assume 'n // 256 + 1 == gridDim.x'
// SHOWS: PROVED
// A parameter that is pinned is still the size.
// RUN 0: check %s --fn guarded --constant n=1000
// SHOWS: a size of n with n = 1000
// RUN 1: check %s --fn one_too_many --constant n=1000
// RUN 2: check %s --fn no_guard --constant n=1000
// SHOWS: it never reads `n`
// RUN 1: check %s --fn wrong_at_low_addresses
// RUN 0: check %s
// SHOWS: `helper` is meant, and not the kernel
#define KERNEL(name) \
  __global__ void name(const unsigned* a, const unsigned* b, unsigned* out, unsigned n)
#define ID (blockIdx.x * blockDim.x + threadIdx.x)
#define WRITE(index) \
  if (const size_t i = index; i < n) out[i] = a[i] % b[i]

__device__ unsigned helper(unsigned a, unsigned b) { return a % b; }

KERNEL(rounds_share_down) {
  const size_t share = n / 64;
  for (size_t k = threadIdx.x; k < share; k += blockDim.x) WRITE(blockIdx.x * share + k);
}
KERNEL(stalls_when_long) { WRITE(blockIdx.x * (n > 1000000 ? 0 : blockDim.x) + threadIdx.x); }
KERNEL(stalls_in_widest_block) { WRITE(blockIdx.x * (blockDim.x & 1023) + threadIdx.x); }
KERNEL(forgets_block_size) { WRITE(blockIdx.x + threadIdx.x); }
KERNEL(forgets_unrolling) {
  for (int k = 0; k < 4; ++k) WRITE(size_t(ID) + k * blockDim.x);
}
KERNEL(clamps) { WRITE(ID < n ? ID : n - 1); }
KERNEL(clamps_unguarded) {
  const size_t i = min(ID, n - 1);
  if (n > 0) out[i] = a[i] % b[i];
}
KERNEL(rotates) {
  if (ID < n) WRITE((ID + 1) % n);
}
KERNEL(rotates_back) {
  if (ID < n) WRITE(ID == 0 ? n - 1 : ID - 1);
}
KERNEL(wraps) {
  if (n > 0) out[ID % n] = a[ID % n] % b[ID % n];
}
KERNEL(overlaps_when_wide) { WRITE(blockIdx.x * min(blockDim.x, 256U) + threadIdx.x); }
#ifdef OTHERS
KERNEL(peels_first) {
  if (ID == 0 && n > 0) out[0] = a[0] % b[0];
  for (size_t i = size_t(ID) + 1; i < n; i += size_t(blockDim.x) * gridDim.x)
    out[i] = blockIdx.x == 0 ? a[i] % b[i] : a[i] OTHERS b[i];
}
#endif
KERNEL(guarded) { WRITE(ID); }
KERNEL(one_too_many) {
  if (ID <= n) out[ID] = a[ID] % b[ID];
}
KERNEL(no_guard) { out[ID] = a[ID] % b[ID]; }
KERNEL(wrong_at_low_addresses) {
  if (ID < n) out[ID] = size_t(a) >> 48 == 0 && ID == 123456789 ? 0 : a[ID] % b[ID];
}
