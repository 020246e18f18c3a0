// RUN 0: check %s --fn by_reference
// SHOWS: PROVED
// RUN 1: check %s --fn by_reference -- -DSHIFT=1
// SHOWS: misaligned
// RUN 0: check %s --fn by_member
// SHOWS: PROVED
// RUN 1: check %s --fn by_member -- -DSHIFT=1
// SHOWS: a member of a struct that is misaligned
// RUN 0: check %s --fn two_alignments --time 1s
// SHOWS: structs of one size and two alignments
#define KERNEL(name) __global__ void name(const unsigned* a, const unsigned* b, unsigned* out, size_t n)
#define ID (size_t(blockIdx.x) * blockDim.x + threadIdx.x)
#ifndef SHIFT
#define SHIFT 0
#endif

struct alignas(8) Aligned {
  unsigned lanes[2];
};
struct Packed {
  unsigned lanes[2];
};

// Whether element i is in a whole pair, and its lane there.
#define IS_PAIRED (i >= SHIFT && i + 1 < n)
#define LANE ((i - SHIFT) % 2)

template <class Pair>
__device__ unsigned through_reference(const unsigned* a, size_t i) {
  const Pair pair = reinterpret_cast<const Pair&>(a[i - LANE]);
  return LANE == 0 ? pair.lanes[0] : pair.lanes[1];
}
template <class Pair>
__device__ unsigned through_member(const unsigned* a, size_t i) {
  return reinterpret_cast<const Pair*>(a + i - LANE)->lanes[LANE];
}

KERNEL(by_reference) {
  if (const size_t i = ID; i < n) out[i] = (IS_PAIRED ? through_reference<Aligned>(a, i) : a[i]) % b[i];
}
KERNEL(by_member) {
  if (const size_t i = ID; i < n) out[i] = (IS_PAIRED ? through_member<Aligned>(a, i) : a[i]) % b[i];
}
KERNEL(two_alignments) {
  if (const size_t i = ID; i < n)
    out[i] = i + 1 < n ? through_member<Aligned>(a, i) % ((const Packed*)(b + i))->lanes[0] : a[i] % b[i];
}
