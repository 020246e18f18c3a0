#pragma once

#include "targets/process/shared_library.h"
#include "targets/run/cuda/card.h"
#include "targets/run/cuda/driver_api.h"
#include "targets/run/runner.h"

namespace modcheck {

const SharedLibrary& cuda_driver();

#define CUDA(function)                                                                         \
  ([] {                                                                                        \
    static auto* const kAddress = cuda_driver().find<decltype(cuda_api::function)>(#function); \
    return kAddress;                                                                           \
  }())

/// Throws Unavailable, naming the step, unless the call succeeded.
void require_cuda(int status, std::string_view step);

/// None of these three opens a context.
std::vector<Device> cuda_devices();
int cuda_device_at(size_t index);
Card card_at(size_t index);

}  // namespace modcheck
