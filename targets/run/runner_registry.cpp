#include "oracle/errors.h"
#include "oracle/text.h"
#include "targets/run/backend.h"
#include "targets/run/cpu/native_runner.h"
#include "targets/run/cuda/cuda_device.h"
#include "targets/run/cuda/cuda_launcher.h"
#include "targets/run/kernel_runner.h"
#include "targets/run/opencl/opencl_launcher.h"
#include "targets/run/python/python_runner.h"
#include "targets/run/python/python_script.h"
#include "targets/run/runner.h"
#include "targets/run/vulkan/vulkan_launcher.h"
#include "targets/run/wrapper_runner.h"

namespace modcheck {
namespace {

using enum Backend::Host;

constexpr auto kBackends = std::to_array<Backend>({
    {"cpu", Native, open_native, native_devices},
    {.name = "cuda",
     .open = open_wrapper,
     .devices = cuda_devices,
     .is_exclusive = true,
     .launcher = cuda_launcher,
     .wrapper = {.block = 256}},
    {.name = "opencl",
     .open = open_wrapper,
     .devices = opencl_devices,
     .launcher = opencl_launcher},
    {"python", Interpreter, open_python_worker, [] { return std::vector<Device>{}; },
     python_script},
    {.name = "vulkan",
     .open = open_wrapper,
     .devices = vulkan_devices,
     .launcher = vulkan_launcher,
     .wrapper = {.arrays = Argument::Form::Storage}},
});

}  // namespace

const Backend& backend_named(std::string_view name) {
  static constexpr Backend kUnknown;
  const auto* backend = std::ranges::find(kBackends, name, &Backend::name);
  return backend == kBackends.end() ? kUnknown : *backend;
}

bool asks_for_native(std::string_view device) {
  return lower_case(trim(device)).starts_with("cpu");
}

std::unique_ptr<Runner> open_runner(const Program& program, const Contract& contract) {
  const Backend& backend = backend_named(program.backend);
  if (backend.open == nullptr) throw Unavailable("there is no " + program.backend + " backend");
  if (program.form == Program::Form::Kernel && backend.launcher != nullptr)
    return open_kernel_runner(program, backend.launcher(program, contract));
  return backend.open(program, contract);
}

std::vector<Device> list_devices(std::string_view only) {
  std::vector<Device> all;
  for (const Backend& backend : kBackends) {
    try {
      if (only.empty() || only == backend.name)
        std::ranges::copy(backend.devices(), std::back_inserter(all));
    } catch (const Unavailable&) {
      continue;  // A missing driver costs only its own backend.
    }
  }
  return all;
}

}  // namespace modcheck
