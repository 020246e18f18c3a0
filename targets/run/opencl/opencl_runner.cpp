#include "targets/run/opencl/opencl_runner.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <fmt/format.h>

#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/shared_library.h"
#include "targets/run/device_choice.h"

namespace modcheck {
namespace {

const SharedLibrary& loader() {
  static const SharedLibrary kLoader("libOpenCL.so.1");
  return kLoader;
}

#define CL(function) MODCHECK_LOADED(loader(), function)

constexpr size_t kOpenClBatch = 1 << 17;
/// Some drivers compile a kernel again for each work-group size that they pick.
constexpr size_t kGroupSize = 64;

void require_opencl(cl_int status, std::string_view step) {
  if (status != CL_SUCCESS)
    throw Unavailable(fmt::format("OpenCL error {} while {}", status, step));
}

template <class Query>
std::string text_from(Query query) {
  size_t size = 0;
  query(0, nullptr, &size);
  std::string text(size + 1, '\0');
  query(size, text.data(), nullptr);
  return std::string(trim(text.substr(0, text.find('\0'))));
}

template <class Value>
Value device_value(cl_device_id id, cl_device_info what) {
  Value value{};
  CL(clGetDeviceInfo)(id, what, sizeof value, &value, nullptr);
  return value;
}

std::vector<cl_device_id> device_ids() {
  constexpr cl_uint kMost = 64;
  cl_uint count = 0;
  std::vector<cl_platform_id> platforms(kMost);
  if (CL(clGetPlatformIDs)(kMost, platforms.data(), &count) != CL_SUCCESS) return {};
  platforms.resize(std::min(count, kMost));
  std::vector<cl_device_id> all;
  for (cl_platform_id platform : platforms) {
    std::array<cl_device_id, kMost> ids{};
    if (CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, kMost, ids.data(), &count) == CL_SUCCESS) {
      all.insert(all.end(), ids.begin(), ids.begin() + std::min(count, kMost));
    }
  }
  return all;
}

Device describe_opencl(cl_device_id id) {
  const auto text = [id](cl_device_info what) {
    return text_from([&](auto... out) { CL(clGetDeviceInfo)(id, what, out...); });
  };
  Device device{
      .backend = "opencl",
      .name = text(CL_DEVICE_NAME),
      .driver = fmt::format("{}, driver {}", text(CL_DEVICE_VERSION), text(CL_DRIVER_VERSION)),
      .is_gpu = (device_value<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0};
  for (const Type type : all_of<Type>()) {
    if (!is_float(type)) device.capabilities.emplace_back(name(type));
  }
  for (const auto& [type, query] : {std::pair{Type::F16, CL_DEVICE_HALF_FP_CONFIG},
                                    {Type::F32, CL_DEVICE_SINGLE_FP_CONFIG},
                                    {Type::F64, CL_DEVICE_DOUBLE_FP_CONFIG}}) {
    const auto config = device_value<cl_device_fp_config>(id, query);
    if (config != 0) device.capabilities.emplace_back(name(type));
    if ((config & CL_FP_DENORM) != 0)
      device.capabilities.push_back(fmt::format("{} subnormals", name(type)));
  }
  return device;
}

/// Lives as long as its worker, which frees the driver's objects by ending.
class OpenClRunner : public Runner {
 public:
  OpenClRunner(const Program& program, Type type) {
    const std::vector<Device> devices = opencl_devices();
    const size_t index = choose_device(devices, "opencl", program.device);
    device_ = devices[index];
    require_type(device_, type);
    cl_device_id id = device_ids()[index];
    cl_int status = CL_SUCCESS;
    cl_context context = CL(clCreateContext)(nullptr, 1, &id, nullptr, nullptr, &status);
    require_opencl(status, "creating a context");
    queue_ = CL(clCreateCommandQueue)(context, id, 0, &status);
    require_opencl(status, "creating a queue");
    kernel_ = CL(clCreateKernel)(build(context, id, program), program.entry.c_str(), &status);
    require_opencl(status, "finding the kernel");
    for (cl_uint i = 0; i < buffers_.size(); ++i) {
      buffers_[i] = CL(clCreateBuffer)(context, CL_MEM_READ_WRITE, kOpenClBatch * byte_size(type),
                                       nullptr, &status);
      require_opencl(status, "creating a buffer");
      require_opencl(
          CL(clSetKernelArg)(kernel_, i, sizeof(cl_mem), static_cast<const void*>(&buffers_[i])),
          "binding a buffer");
    }
  }

  void run(const Batch& batch, Results& results, const RunLimits& limits) override {
    const size_t size = byte_size(batch.type());
    for (size_t start = 0; start < batch.size(); start += kOpenClBatch) {
      const auto count = static_cast<cl_uint>(std::min(kOpenClBatch, batch.size() - start));
      for (const auto& [buffer, column] :
           {std::pair{buffers_[0], &batch.a}, {buffers_[1], &batch.b}}) {
        require_opencl(CL(clEnqueueWriteBuffer)(queue_, buffer, CL_FALSE, 0, count * size,
                                                column->data() + start * size, 0, nullptr, nullptr),
                       "copying operands");
      }
      require_opencl(CL(clSetKernelArg)(kernel_, 3, sizeof count, &count), "setting the length");
      const size_t items = (count + kGroupSize - 1) / kGroupSize * kGroupSize;
      require_opencl(CL(clEnqueueNDRangeKernel)(queue_, kernel_, 1, nullptr, &items, &kGroupSize, 0,
                                                nullptr, nullptr),
                     "starting the kernel");
      require_opencl(
          CL(clEnqueueReadBuffer)(queue_, buffers_[2], CL_FALSE, 0, count * size,
                                  results.values.data() + start * size, 0, nullptr, nullptr),
          "copying results");
      require_opencl(CL(clFlush)(queue_), "starting the kernel");
      if (start == 0) limits.meanwhile();
      require_opencl(CL(clFinish)(queue_), "running the kernel");
    }
  }

  Device device() const override { return device_; }
  size_t batch_size() const override { return kOpenClBatch; }

 private:
  cl_program build(cl_context context, cl_device_id id, const Program& program) const {
    const std::string source = read_file(program.artefact);
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    cl_program built = CL(clCreateProgramWithSource)(context, 1, &text, nullptr, &status);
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

  Device device_;
  cl_command_queue queue_ = nullptr;
  cl_kernel kernel_ = nullptr;
  std::array<cl_mem, 3> buffers_{};
};

}  // namespace

std::unique_ptr<Runner> open_opencl(const Program& program, const Contract& contract) {
  return std::make_unique<OpenClRunner>(program, contract.type);
}

std::vector<Device> opencl_devices() {
  std::vector<Device> devices;
  std::ranges::transform(device_ids(), std::back_inserter(devices), describe_opencl);
  return devices;
}

}  // namespace modcheck
