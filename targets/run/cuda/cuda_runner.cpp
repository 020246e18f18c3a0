#include "targets/run/cuda/cuda_runner.h"

#include <fmt/format.h>

#include <cstring>

#include "targets/process/shared_library.h"
#include "targets/run/cuda/nvrtc.h"
#include "targets/run/device_choice.h"

namespace modcheck {

namespace {

// As cuda.h declares them, so that the build needs no toolkit.
// NOLINTBEGIN(readability-identifier-naming)
using Handle = struct Opaque*;
using Address = unsigned long long;
[[maybe_unused]] int cuInit(unsigned);
[[maybe_unused]] int cuGetErrorString(int, const char**);
[[maybe_unused]] int cuDriverGetVersion(int*);
[[maybe_unused]] int cuDeviceGetCount(int*);
[[maybe_unused]] int cuDeviceGet(int*, int);
[[maybe_unused]] int cuDeviceGetName(char*, int, int);
[[maybe_unused]] int cuDeviceGetAttribute(int*, int, int);
[[maybe_unused]] int cuDevicePrimaryCtxRetain(Handle*, int);
[[maybe_unused]] int cuCtxSetCurrent(Handle);
[[maybe_unused]] int cuModuleLoadData(Handle*, const void*);
[[maybe_unused]] int cuModuleGetFunction(Handle*, Handle, const char*);
[[maybe_unused]] int cuMemAlloc_v2(Address*, size_t);
[[maybe_unused]] int cuMemAllocHost_v2(void**, size_t);
[[maybe_unused]] int cuMemcpyHtoDAsync_v2(Address, const void*, size_t, Handle);
[[maybe_unused]] int cuMemcpyDtoHAsync_v2(void*, Address, size_t, Handle);
[[maybe_unused]] int cuLaunchKernel(Handle, unsigned, unsigned, unsigned, unsigned, unsigned,
                                    unsigned, unsigned, Handle, void**, void**);
[[maybe_unused]] int cuStreamSynchronize(Handle);
// NOLINTEND(readability-identifier-naming)
constexpr int kCapabilityMajor = 75;
constexpr int kCapabilityMinor = 76;

const SharedLibrary& driver() {
  static const SharedLibrary kDriver("libcuda.so.1");
  return kDriver;
}

#define CUDA(function) MODCHECK_LOADED(driver(), function)

constexpr size_t kCudaBatch = 1 << 17;
constexpr unsigned kBlockSize = 256;
/// What the formula is lifted for, so that both take the same `__CUDA_ARCH__` branches.
constexpr int kArchitecture = 80;

void require_cuda(int status, std::string_view step) {
  if (status == 0) return;
  const char* text = "an unknown error";
  CUDA(cuGetErrorString)(status, &text);
  throw Unavailable(
      fmt::format("CUDA error {} while {}: {}", status, step, text == nullptr ? "" : text));
}

int device_at(size_t index) {
  int device = 0;
  require_cuda(CUDA(cuDeviceGet)(&device, static_cast<int>(index)), "finding the device");
  return device;
}

int capability_of(int device) {
  int major = 0;
  int minor = 0;
  CUDA(cuDeviceGetAttribute)(&major, kCapabilityMajor, device);
  CUDA(cuDeviceGetAttribute)(&minor, kCapabilityMinor, device);
  return 10 * major + minor;
}

/// Lives as long as its worker, which frees the driver's objects by ending.
class CudaRunner : public Runner {
 public:
  CudaRunner(const Program& program, Type type) {
    const std::vector<Device> devices = cuda_devices();
    const size_t index = choose_device(devices, "cuda", program.device);
    device_ = devices[index];
    const std::string ptx =
        compile_to_ptx(program, std::min(kArchitecture, capability_of(device_at(index))));
    Handle context = nullptr;
    Handle module = nullptr;
    require_cuda(CUDA(cuDevicePrimaryCtxRetain)(&context, device_at(index)), "creating a context");
    require_cuda(CUDA(cuCtxSetCurrent)(context), "creating a context");
    require_cuda(CUDA(cuModuleLoadData)(&module, ptx.c_str()), "loading the kernel");
    require_cuda(CUDA(cuModuleGetFunction)(&kernel_, module, program.entry.c_str()),
                 "finding the kernel");
    for (size_t i = 0; i < on_device_.size(); ++i) {
      require_cuda(CUDA(cuMemAlloc_v2)(&on_device_[i], kCudaBatch * byte_size(type)),
                   "allocating memory");
      require_cuda(CUDA(cuMemAllocHost_v2)(&pinned_[i], kCudaBatch * byte_size(type)),
                   "pinning memory");
    }
  }

  void run(const Batch& batch, Results& results, const RunLimits& limits) override {
    const size_t size = byte_size(batch.type());
    for (size_t start = 0; start < batch.size(); start += kCudaBatch) {
      auto count = static_cast<unsigned>(std::min(kCudaBatch, batch.size() - start));
      for (const auto& [i, column] : {std::pair{0, &batch.a}, {1, &batch.b}}) {
        std::memcpy(pinned_[i], column->data() + start * size, count * size);
        require_cuda(CUDA(cuMemcpyHtoDAsync_v2)(on_device_[i], pinned_[i], count * size, nullptr),
                     "copying operands");
      }
      std::array<void*, 4> arguments{&on_device_[0], &on_device_[1], &on_device_[2], &count};
      require_cuda(CUDA(cuLaunchKernel)(kernel_, (count - 1) / kBlockSize + 1, 1, 1, kBlockSize, 1,
                                        1, 0, nullptr, arguments.data(), nullptr),
                   "starting the kernel");
      const int copied =
          CUDA(cuMemcpyDtoHAsync_v2)(pinned_[2], on_device_[2], count * size, nullptr);
      if (start == 0) limits.meanwhile();
      // A fault leaves the context unusable. The parent traces a worker's death to its pair.
      if (copied != 0 || CUDA(cuStreamSynchronize)(nullptr) != 0) std::abort();
      std::memcpy(results.values.data() + start * size, pinned_[2], count * size);
    }
  }

  Device device() const override { return device_; }
  size_t batch_size() const override { return kCudaBatch; }

 private:
  Device device_;
  Handle kernel_ = nullptr;
  std::array<Address, 3> on_device_{};
  std::array<void*, 3> pinned_{};
};

}  // namespace

std::unique_ptr<Runner> open_cuda_device(const Program& program, const Contract& contract) {
  return std::make_unique<CudaRunner>(program, contract.type);
}

std::vector<Device> cuda_devices() {
  int count = 0;
  int version = 0;
  try {
    require_cuda(CUDA(cuInit)(0), "starting the driver");
  } catch (const Unavailable& error) {
    throw Unavailable(fmt::format("no CUDA device was found ({})", error.what()));
  }
  CUDA(cuDeviceGetCount)(&count);
  CUDA(cuDriverGetVersion)(&version);
  std::vector<Device> devices;
  for (int i = 0; i < count; ++i) {
    std::array<char, 256> name{};
    CUDA(cuDeviceGetName)(name.data(), name.size() - 1, device_at(i));
    devices.push_back({.backend = "cuda",
                       .name = name.data(),
                       .driver = fmt::format("CUDA {}.{}, sm_{}", version / 1000,
                                             version % 1000 / 10, capability_of(device_at(i))),
                       .is_gpu = true,
                       .capabilities = {Names<Type>::kNames.begin(), Names<Type>::kNames.end()}});
  }
  return devices;
}

}  // namespace modcheck
