#include "targets/run/cuda/cuda_device.h"

#include <fmt/format.h>

#include "targets/run/backend.h"

namespace modcheck {
namespace {

int cuda_attribute(size_t index, int attribute) {
  int value = 0;
  require_cuda(CUDA(cuDeviceGetAttribute)(&value, attribute, cuda_device_at(index)),
               "describing the device");
  return value;
}

Device describe_cuda(size_t index) {
  std::array<char, 256> name{};
  CUDA(cuDeviceGetName)(name.data(), name.size() - 1, cuda_device_at(index));
  const Card card = card_at(index);
  Device device{.backend = "cuda",
                .name = name.data(),
                .driver = fmt::format("CUDA {}, sm_{}", version_text(card.driver), card.capability),
                .is_gpu = true,
                .capabilities = {Names<Type>::kNames.begin(), Names<Type>::kNames.end()}};
  if (cuda_attribute(index, cuda_api::kComputeMode) == cuda_api::kExclusiveProcess)
    device.capabilities.emplace_back(kOneProcessAtATime);
  return device;
}

}  // namespace

const SharedLibrary& cuda_driver() {
  static const SharedLibrary kDriver("libcuda.so.1");
  return kDriver;
}

void require_cuda(int status, std::string_view step) {
  if (status == 0) return;
  const char* text = nullptr;
  CUDA(cuGetErrorString)(status, &text);
  throw Unavailable(fmt::format("CUDA error {} while {}: {}", status, step,
                                text == nullptr ? "an unknown error" : text));
}

std::vector<Device> cuda_devices() {
  try {
    require_cuda(CUDA(cuInit)(0), "starting the driver");
  } catch (const Unavailable& error) {
    throw Unavailable(fmt::format("no CUDA device was found ({})", error.what()));
  }
  int count = 0;
  CUDA(cuDeviceGetCount)(&count);
  std::vector<Device> devices;
  devices.reserve(count);
  for (int i = 0; i < count; ++i) devices.push_back(describe_cuda(i));
  return devices;
}

int cuda_device_at(size_t index) {
  int device = 0;
  require_cuda(CUDA(cuDeviceGet)(&device, static_cast<int>(index)), "finding the device");
  return device;
}

Card card_at(size_t index) {
  Card card{.capability = 10 * cuda_attribute(index, cuda_api::kCapabilityMajor) +
                          cuda_attribute(index, cuda_api::kCapabilityMinor)};
  require_cuda(CUDA(cuDriverGetVersion)(&card.driver), "asking for the driver's version");
  return card;
}

}  // namespace modcheck
