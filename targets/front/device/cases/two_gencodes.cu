__device__ unsigned floor_mod(unsigned a, unsigned b) {
#if __CUDA_ARCH__ < 900
  if ((b & (b - 1)) == 0) return a & b;
#endif
  return a % b;
}
// RUN 1: check %s --device cpu -- -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90
// SHOWS: REFUTED  two_gencodes.cu:floor_mod for sm_80
// SHOWS: PROVED  two_gencodes.cu:floor_mod for sm_90
// RUN 1: check %s --device cpu -- --generate-code=arch=compute_80,code=[compute_80,sm_80] -arch sm_90
// RUN 1: check %s --device cpu -- -arch=all-major
// RUN 1: check %s --device cpu -- --cuda-gpu-arch=sm_80 --cuda-gpu-arch=sm_90
// RUN 0: check %s --device cpu -- -arch=sm_90a
// SHOWS: the device code for sm_90a
// RUN 2: check %s --device cpu -- -arch=hopper
// SHOWS: names no GPU architecture
