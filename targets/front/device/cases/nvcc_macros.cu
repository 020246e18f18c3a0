// Each function is wrong only as nvcc builds it.
#define WRONG_IF(name, condition) \
  __device__ unsigned name(unsigned a, unsigned b) { return condition ? a & b : a % b; }

#if __CUDACC_VER_MAJOR__ >= 11 && defined(__NVCC__)
WRONG_IF(version, true)
#else
WRONG_IF(version, false)
#endif
// RUN 1: check %s --device cpu --fn version
// RUN 1: CUDA_PATH=none check %s --device cpu --fn version
// SHOWS: an imitation of nvcc's macros
// RUN 0: check %s --device cpu --fn version -- --cuda-gpu-arch=sm_80

#if defined(__clang__) || defined(__CUDA__) || defined(CUDA_VERSION)
WRONG_IF(compiler, false)
#elif CUDART_VERSION >= 11000 && __cplusplus < 202002L
WRONG_IF(compiler, true)
#else
WRONG_IF(compiler, false)
#endif
// RUN 1: check %s --device cpu --fn compiler
// RUN 1: CUDA_PATH=none check %s --device cpu --fn compiler
// RUN 0: check %s --device cpu --fn compiler -- --std c++20

#ifndef FAST
#define FAST 0
#endif
WRONG_IF(flags, FAST)
// RUN 0: check %s --device cpu --fn flags
// RUN 1: check %s --device cpu --fn flags -- -Xcompiler -fPIC,-DFAST
// RUN 1: check %s --device cpu --fn flags -- --define-macro OTHER,FAST=1
// RUN 1: NVCC_APPEND_FLAGS=-DFAST check %s --device cpu --fn flags
// RUN 0: check %s --device cpu --fn flags --time 300ms -- -Xcompiler -fshort-enums
// SHOWS: the effect of the flag `-fshort-enums` is not known

__constant__ int kMode = 0;
WRONG_IF(from_host, kMode)
// RUN 0: check %s --device cpu --fn from_host --time 300ms
// SHOWS: TESTED

// The host's -fwrapv does not reach the device.
__device__ int wraps(int a, int b) { return b == -1 ? 0 : (a + 1 - 1) % b; }
// RUN 1: check %s --device cpu --fn wraps --op truncmod -- -Xcompiler=-fwrapv

#ifdef __clang__
#define UNROLL _Pragma("unroll")
#else
#define UNROLL #pragma unroll
#endif
__device__ unsigned unrolled(unsigned a, unsigned b) {
  UNROLL
  for (int i = 0; i < 2; ++i) a %= b;
  return a;
}
// RUN 0: check %s --device cpu --fn unrolled --engine edges

// As CMake and PyTorch write them.
// RUN 0: check %s --device cpu --fn flags -- -forward-unknown-to-host-compiler -O3 --generate-code=arch=compute_80,code=[compute_80,sm_80] -Xcompiler=-fPIC -MD -MT x.o -MF x.d -x cu -c nvcc_macros.cu -o x.o -lcudart
// SHOWS: PROVED
// RUN 0: check %s --device cpu --fn flags -- --compiler-options "'-fPIC'" -gencode arch=compute_100f,code=sm_100f --generate-dependencies-with-compile --dependency-output x.d
// SHOWS: PROVED
// RUN 1: check %s --device cpu --fn flags -- -DFAST=1 -Xcompiler -DFAST=0
