#include "targets/run/opencl/opencl_device.h"

#include <fmt/format.h>

#include "targets/run/opencl/opencl_launcher.h"

namespace modcheck {
namespace {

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

}  // namespace

const SharedLibrary& opencl_loader() {
  static const SharedLibrary kLoader("libOpenCL.so.1");
  return kLoader;
}

void require_opencl(cl_int status, std::string_view step) {
  if (status != CL_SUCCESS)
    throw Unavailable(fmt::format("OpenCL error {} while {}", status, step));
}

std::vector<cl_device_id> opencl_device_ids() {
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

std::vector<Device> opencl_devices() {
  std::vector<Device> devices;
  std::ranges::transform(opencl_device_ids(), std::back_inserter(devices), describe_opencl);
  return devices;
}

}  // namespace modcheck
