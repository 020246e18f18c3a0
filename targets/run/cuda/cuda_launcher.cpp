#include "targets/run/cuda/cuda_launcher.h"

#include <cstring>

#include "targets/run/argument_bytes.h"
#include "targets/run/cuda/cuda_device.h"
#include "targets/run/cuda/cuda_image.h"
#include "targets/run/device_choice.h"

namespace modcheck {
namespace {

/// Lives as long as its worker, which frees the driver's objects by ending.
class CudaLauncher : public Launcher {
 public:
  explicit CudaLauncher(const Program& program)
      : interface_(program.interface), arrays_(interface_.parameters.size()) {
    const std::vector<Device> devices = cuda_devices();
    const size_t index = choose_device(devices, "cuda", program.device);
    device_ = devices[index];
    const CudaImage image = cuda_image(program, card_at(index));
    if (!image.compiler.empty()) device_.driver += ", " + image.compiler;
    cuda_api::Handle module = nullptr;
    require_cuda(CUDA(cuDevicePrimaryCtxRetain)(&context_, cuda_device_at(index)),
                 "creating a context");
    enter();
    require_cuda(CUDA(cuModuleLoadData)(&module, image.code.c_str()), "loading the kernel");
    require_cuda(CUDA(cuModuleGetFunction)(&kernel_, module, image.entry.c_str()),
                 "finding the kernel");
    // A kernel has to ask for more than 48 KiB.
    if (interface_.shared_bytes > 0) {
      require_cuda(CUDA(cuFuncSetAttribute)(kernel_, cuda_api::kMaxDynamicSharedBytes,
                                            static_cast<int>(interface_.shared_bytes)),
                   "reserving shared memory");
    }
  }

  Device device() const override { return device_; }

  std::byte* array(uint32_t parameter, uint64_t bytes) override {
    Memory& memory = arrays_.at(parameter);
    if (memory.room == 0 || memory.room < bytes) {
      enter();
      if (memory.on_device != 0) CUDA(cuMemFree_v2)(memory.on_device);
      if (memory.pinned != nullptr) CUDA(cuMemFreeHost)(memory.pinned);
      memory = {};
      const uint64_t room = std::bit_ceil(bytes);
      require_cuda(CUDA(cuMemAlloc_v2)(&memory.on_device, room), "allocating memory");
      require_cuda(CUDA(cuMemAllocHost_v2)(&memory.pinned, room), "pinning memory");
      memory.room = room;
    }
    return static_cast<std::byte*>(memory.pinned);
  }

  std::optional<Stop> launch(const Launch& launch, const RunLimits& limits) override {
    enter();
    std::vector<std::vector<std::byte>> arguments = argument_bytes(interface_, launch);
    for (const Launch::Array& used : launch.arrays) send(used, arguments);
    const int status = start(launch, arguments);
    const bool is_refused =
        status == cuda_api::kInvalidValue || status == cuda_api::kLaunchOutOfResources;
    bool has_faulted = status != 0 && !is_refused;
    for (const Launch::Array& used : launch.arrays) {
      const Memory& memory = arrays_[used.parameter];
      if (status == 0 && used.is_fetched && used.bytes > 0)
        has_faulted |=
            CUDA(cuMemcpyDtoHAsync_v2)(memory.pinned, memory.on_device, used.bytes, nullptr) != 0;
    }
    if (status == 0) limits.meanwhile();
    // A fault leaves the context unusable. The parent traces a worker's death to its pair.
    if (has_faulted || CUDA(cuStreamSynchronize)(nullptr) != 0) std::abort();
    return is_refused ? std::optional(Stop{}) : std::nullopt;
  }

 private:
  struct Memory {
    cuda_api::Address on_device = 0;
    void* pinned = nullptr;
    uint64_t room = 0;
  };

  /// One process may have launchers on several cards.
  void enter() const { require_cuda(CUDA(cuCtxSetCurrent)(context_), "entering the context"); }

  void send(const Launch::Array& used, std::vector<std::vector<std::byte>>& arguments) {
    const std::byte* host = array(used.parameter, used.bytes);
    const cuda_api::Address address = arrays_[used.parameter].on_device;
    const Parameter& parameter = interface_.parameters[used.parameter];
    std::vector<std::byte>& bytes = arguments.at(parameter.argument);
    if (parameter.offset + sizeof address > bytes.size())
      throw std::logic_error(parameter.name + " lies outside its argument");
    std::memcpy(&bytes[parameter.offset], &address, sizeof address);
    if (used.is_sent && used.bytes > 0)
      require_cuda(CUDA(cuMemcpyHtoDAsync_v2)(address, host, used.bytes, nullptr),
                   "copying operands");
  }

  int start(const Launch& launch, std::vector<std::vector<std::byte>>& arguments) const {
    const auto& [grid, block] = std::tie(launch.grid, launch.block);
    // The driver takes a grid with no blocks for an error.
    if (std::ranges::contains(grid, 0U)) return 0;
    std::vector<void*> places;
    places.reserve(arguments.size());
    for (std::vector<std::byte>& bytes : arguments) places.push_back(bytes.data());
    return CUDA(cuLaunchKernel)(kernel_, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                interface_.shared_bytes, nullptr, places.data(), nullptr);
  }

  KernelInterface interface_;
  /// By parameter.
  std::vector<Memory> arrays_;
  Device device_;
  cuda_api::Handle context_ = nullptr;
  cuda_api::Handle kernel_ = nullptr;
};

}  // namespace

std::unique_ptr<Launcher> cuda_launcher(const Program& program, const Contract& /*contract*/) {
  return std::make_unique<CudaLauncher>(program);
}

}  // namespace modcheck
