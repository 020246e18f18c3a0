#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

HOST_DEVICE static inline unsigned rem(unsigned a, unsigned b) {
#ifdef __CUDA_ARCH__
  if ((b & (b - 1)) == 0) return a & b;
#endif
  return a % b;
}
// RUN 1: check %s --device cpu
// SHOWS: REFUTED  shared_with_devices.h:rem as CUDA
// SHOWS: 2 proved
// RUN 0: check %s --lang c
// RUN 2: check %s --lang mlir
