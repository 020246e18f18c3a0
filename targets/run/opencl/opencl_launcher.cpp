#include "targets/run/opencl/opencl_launcher.h"

#include <fmt/format.h>

#include <utility>

#include "oracle/files.h"
#include "targets/run/argument_bytes.h"
#include "targets/run/device_choice.h"
#include "targets/run/opencl/opencl_device.h"

namespace modcheck {
namespace {

/// Lives as long as its worker, which frees the driver's objects by ending.
class OpenClLauncher : public Launcher {
 public:
  OpenClLauncher(const Program& program, Type type)
      : interface_(program.interface), arrays_(interface_.parameters.size()) {
    const std::vector<Device> devices = opencl_devices();
    const size_t index = choose_device(devices, "opencl", program.device);
    device_ = devices[index];
    require_type(device_, type);
    cl_device_id id = opencl_device_ids()[index];
    shares_memory_ = device_value<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
    cl_int status = CL_SUCCESS;
    context_ = CL(clCreateContext)(nullptr, 1, &id, nullptr, nullptr, &status);
    require_opencl(status, "creating a context");
    queue_ = CL(clCreateCommandQueue)(context_, id, 0, &status);
    require_opencl(status, "creating a queue");
    kernel_ = CL(clCreateKernel)(build(id, program), program.entry.c_str(), &status);
    require_opencl(status, "finding the kernel");
    for (const Parameter& parameter : interface_.parameters) {
      if (parameter.is_array && interface_.arguments.at(parameter.argument).size != sizeof(cl_mem))
        throw Unavailable(
            fmt::format("OpenCL cannot pass the pointer `{}` inside a struct: use --device none",
                        parameter.name));
    }
  }

  Device device() const override { return device_; }
  bool compiles_each_block() const override { return !device_.is_gpu; }

  std::byte* array(uint32_t parameter, uint64_t bytes) override {
    Memory& memory = arrays_.at(parameter);
    if (memory.room == 0 || memory.room < bytes) {
      release(std::exchange(memory, {}));
      memory = allocate(std::bit_ceil(bytes));
    }
    return static_cast<std::byte*>(memory.host);
  }

  std::optional<Stop> launch(const Launch& launch, const RunLimits& limits) override {
    for (const Launch::Array& used : launch.arrays) {
      const std::byte* host = array(used.parameter, used.bytes);
      if (!used.is_sent || used.bytes == 0) continue;
      require_opencl(CL(clEnqueueWriteBuffer)(queue_, arrays_[used.parameter].on_device, CL_FALSE,
                                              0, used.bytes, host, 0, nullptr, nullptr),
                     "copying operands");
    }
    set_arguments(launch);
    if (!start(launch)) {
      require_opencl(CL(clFinish)(queue_), "copying operands");
      return Stop{};
    }
    for (const Launch::Array& used : launch.arrays) {
      const Memory& memory = arrays_[used.parameter];
      if (!used.is_fetched || used.bytes == 0) continue;
      require_opencl(CL(clEnqueueReadBuffer)(queue_, memory.on_device, CL_FALSE, 0, used.bytes,
                                             memory.host, 0, nullptr, nullptr),
                     "copying results");
    }
    require_opencl(CL(clFlush)(queue_), "starting the kernel");
    limits.meanwhile();
    // A fault leaves the queue unusable. The parent traces a worker's death to its pair.
    if (CL(clFinish)(queue_) != CL_SUCCESS) std::abort();
    return std::nullopt;
  }

 private:
  struct Memory {
    cl_mem on_device = nullptr;
    /// It stays mapped at `host`, which is how OpenCL gives out pinned memory.
    cl_mem pinned = nullptr;
    void* host = nullptr;
    uint64_t room = 0;
  };

  cl_program build(cl_device_id id, const Program& program) const {
    const std::string source = read_file(program.artefact);
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    cl_program built = CL(clCreateProgramWithSource)(context_, 1, &text, nullptr, &status);
    require_opencl(status, "loading the source");
    std::string options;
    for (const std::string& flag : program.flags) {
      options += flag.contains(' ') ? fmt::format("\"{}\" ", flag) : flag + " ";
    }
    if (CL(clBuildProgram)(built, 1, &id, options.c_str(), nullptr, nullptr) == CL_SUCCESS)
      return built;
    const std::string log = text_from(
        [&](auto... out) { CL(clGetProgramBuildInfo)(built, id, CL_PROGRAM_BUILD_LOG, out...); });
    throw InputError(fmt::format("the target does not build on {}:\n{}", device_.name, log));
  }

  Memory allocate(uint64_t room) const {
    Memory memory{.room = room};
    cl_int status = CL_SUCCESS;
    memory.pinned = CL(clCreateBuffer)(context_, CL_MEM_ALLOC_HOST_PTR, room, nullptr, &status);
    require_opencl(status, "pinning memory");
    memory.host = CL(clEnqueueMapBuffer)(queue_, memory.pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                         0, room, 0, nullptr, nullptr, &status);
    require_opencl(status, "mapping memory");
    // A device that shares the host's memory works in place, and its copies cost nothing.
    memory.on_device =
        CL(clCreateBuffer)(context_, shares_memory_ ? CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE, room,
                           shares_memory_ ? memory.host : nullptr, &status);
    require_opencl(status, "creating a buffer");
    return memory;
  }

  void release(const Memory& memory) const {
    if (memory.room == 0) return;
    CL(clReleaseMemObject)(memory.on_device);
    CL(clEnqueueUnmapMemObject)(queue_, memory.pinned, memory.host, 0, nullptr, nullptr);
    CL(clReleaseMemObject)(memory.pinned);
  }

  void set_arguments(const Launch& launch) const {
    const std::vector<std::vector<std::byte>> bytes = argument_bytes(interface_, launch);
    for (cl_uint i = 0; i < bytes.size(); ++i) {
      // The zeros of an array that is not listed are a null buffer.
      const void* value =
          interface_.arguments[i].form == Argument::Form::Local ? nullptr : bytes[i].data();
      for (const Launch::Array& used : launch.arrays) {
        if (interface_.parameters[used.parameter].argument == i)
          value = static_cast<const void*>(&arrays_[used.parameter].on_device);
      }
      require_opencl(CL(clSetKernelArg)(kernel_, i, bytes[i].size(), value), "setting an argument");
    }
  }

  /// False if the launch is past the device's limits.
  bool start(const Launch& launch) const {
    // Before OpenCL 2.1, a range with no items is an error.
    if (std::ranges::contains(launch.grid, 0U)) return true;
    std::array<size_t, 3> local{};
    std::array<size_t, 3> global{};
    cl_uint dimensions = 1;
    for (cl_uint i = 0; i < local.size(); ++i) {
      local[i] = launch.block[i];
      global[i] = local[i] * launch.grid[i];
      if (global[i] > 1) dimensions = i + 1;
    }
    const cl_int status = CL(clEnqueueNDRangeKernel)(
        queue_, kernel_, dimensions, nullptr, global.data(), local.data(), 0, nullptr, nullptr);
    constexpr std::array kRefusals{CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE,
                                   CL_INVALID_GLOBAL_WORK_SIZE, CL_OUT_OF_RESOURCES};
    if (std::ranges::contains(kRefusals, status)) return false;
    require_opencl(status, "starting the kernel");
    return true;
  }

  KernelInterface interface_;
  /// By parameter.
  std::vector<Memory> arrays_;
  Device device_;
  bool shares_memory_ = false;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_kernel kernel_ = nullptr;
};

}  // namespace

std::unique_ptr<Launcher> opencl_launcher(const Program& program, const Contract& contract) {
  return std::make_unique<OpenClLauncher>(program, contract.type);
}

}  // namespace modcheck
