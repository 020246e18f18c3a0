#include <hip/hip_runtime.h>

__device__ unsigned version(unsigned a, unsigned b) {
#if HIP_VERSION_MAJOR >= 4 && defined(__HIP_PLATFORM_AMD__)
  return a & b;
#endif
  return a % b;
}
// RUN 1: check %s --fn version
// RUN 1: ROCM_PATH=none check %s --fn version
// SHOWS: imitation of the headers of HIP

__device__ unsigned architecture(unsigned a, unsigned b) {
#ifdef __gfx1030__
  return a & b;
#endif
  return a % b;
}
// RUN 0: check %s --fn architecture
// SHOWS: the device code for gfx90a
// RUN 1: check %s --fn architecture -- --offload-arch=gfx1030 --offload-arch=gfx90a
// SHOWS: architecture for gfx1030

__device__ unsigned asserts(unsigned a, unsigned b) {
  assert(b != 123456);
  return a % b;
}
// RUN 1: check %s --fn asserts
// SHOWS: a failed assertion
