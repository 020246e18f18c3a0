#pragma once

#include <cstddef>

// NVIDIA's driver as cuda.h declares it, so that the build needs no toolkit. A test compares them.

namespace modcheck::cuda_api {

using Handle = struct Opaque*;
using Address = unsigned long long;

// Each gives a status.
#define MODCHECK_DRIVER_FUNCTIONS(F)                                                              \
  F(cuInit, unsigned)                                                                             \
  F(cuGetErrorString, int, const char**)                                                          \
  F(cuDriverGetVersion, int*)                                                                     \
  F(cuDeviceGetCount, int*)                                                                       \
  F(cuDeviceGet, int*, int)                                                                       \
  F(cuDeviceGetName, char*, int, int)                                                             \
  F(cuDeviceGetAttribute, int*, int, int)                                                         \
  F(cuDevicePrimaryCtxRetain, Handle*, int)                                                       \
  F(cuCtxSetCurrent, Handle)                                                                      \
  F(cuModuleLoadData, Handle*, const void*)                                                       \
  F(cuModuleGetFunction, Handle*, Handle, const char*)                                            \
  F(cuFuncSetAttribute, Handle, int, int)                                                         \
  F(cuMemAlloc_v2, Address*, size_t)                                                              \
  F(cuMemFree_v2, Address)                                                                        \
  F(cuMemAllocHost_v2, void**, size_t)                                                            \
  F(cuMemFreeHost, void*)                                                                         \
  F(cuMemcpyHtoDAsync_v2, Address, const void*, size_t, Handle)                                   \
  F(cuMemcpyDtoHAsync_v2, void*, Address, size_t, Handle)                                         \
  F(cuLaunchKernel, Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    Handle, void**, void**)                                                                       \
  F(cuStreamSynchronize, Handle)

#define MODCHECK_DECLARE(name, ...) int name(__VA_ARGS__);
MODCHECK_DRIVER_FUNCTIONS(MODCHECK_DECLARE)  // NOLINT(readability-identifier-naming)

constexpr int kInvalidValue = 1;
constexpr int kLaunchOutOfResources = 701;

constexpr int kComputeMode = 20;
constexpr int kCapabilityMajor = 75;
constexpr int kCapabilityMinor = 76;
constexpr int kExclusiveProcess = 3;

constexpr int kMaxDynamicSharedBytes = 8;

}  // namespace modcheck::cuda_api
