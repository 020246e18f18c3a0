#pragma once

#include "targets/run/cuda/driver_api.h"

// NVRTC as nvrtc.h declares it. A test compares them.

namespace modcheck::cuda_api {

#define MODCHECK_NVRTC_FUNCTIONS(F)                                                 \
  F(nvrtcVersion, int*, int*)                                                       \
  F(nvrtcCreateProgram, Handle*, const char*, const char*, int, const char* const*, \
    const char* const*)                                                             \
  F(nvrtcDestroyProgram, Handle*)                                                   \
  F(nvrtcAddNameExpression, Handle, const char*)                                    \
  F(nvrtcCompileProgram, Handle, int, const char* const*)                           \
  F(nvrtcGetLoweredName, Handle, const char*, const char**)                         \
  F(nvrtcGetProgramLogSize, Handle, size_t*)                                        \
  F(nvrtcGetProgramLog, Handle, char*)                                              \
  F(nvrtcGetPTXSize, Handle, size_t*)                                               \
  F(nvrtcGetPTX, Handle, char*)                                                     \
  F(nvrtcGetCUBINSize, Handle, size_t*)                                             \
  F(nvrtcGetCUBIN, Handle, char*)

MODCHECK_NVRTC_FUNCTIONS(MODCHECK_DECLARE)  // NOLINT(readability-identifier-naming)

}  // namespace modcheck::cuda_api
