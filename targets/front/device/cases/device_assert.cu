#include <cuda/std/cassert>
__device__ int tiles(int a, int b) {
  assert(b > 0);
  return a / b + (a % b != 0);
}
// RUN 0: check %s --device cpu --op ceildiv --assume 'a >= 0 and b > 0'
// NEEDS: cuda/std/cassert
// SHOWS: PROVED
// RUN 1: check %s --device cpu --op ceildiv --assume 'a >= 0'
// SHOWS: a failed assertion
