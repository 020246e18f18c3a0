// RUN 0: check %s --fn plain
// SHOWS: PROVED
// RUN 0: check %s --fn strided
// SHOWS: PROVED
// RUN 0: check %s --fn fixed_group
// SHOWS: blockDim.x = 32
// RUN 0: check %s --fn loads_vectors --size '4 * n'
// SHOWS: PROVED
// RUN 0: check %s --fn staged --time 300ms
// SHOWS: TESTED
// RUN 1: check %s --fn leaves_before_a_barrier
// SHOWS: a barrier that only some threads of a block come to
#define ARRAYS __global const uint* a, __global const uint* b, __global uint* out

__kernel void plain(ARRAYS, uint n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = a[i] % b[i];
}
__kernel void strided(ARRAYS, ulong n) {
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = a[i] % b[i];
}
__kernel __attribute__((reqd_work_group_size(32, 1, 1))) void fixed_group(ARRAYS, uint n) {
  const size_t i = get_group_id(0) * 32 + get_local_id(0);
  if (i < n) out[i] = a[i] % b[i];
}
__kernel void loads_vectors(ARRAYS, uint n) {
  const size_t i = get_global_id(0);
  if (i < n) vstore4(vload4(i, a) % vload4(i, b), i, out);
}
__kernel void staged(ARRAYS, __local uint* tile, uint n) {
  const size_t i = get_global_id(0);
  if (i < n) tile[get_local_id(0)] = b[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < n) out[i] = a[i] % tile[get_local_id(0)];
}
__kernel void leaves_before_a_barrier(ARRAYS, uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = a[i] % b[i];
}
