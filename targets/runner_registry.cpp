#include "oracle/errors.h"
#include "targets/cpu/native_runner.h"
#include "targets/gpu/cuda_runner.h"
#include "targets/gpu/opencl_runner.h"
#include "targets/python/python_runner.h"
#include "targets/runner.h"
#include "targets/spirv/vulkan_runner.h"

namespace modcheck {
namespace {

struct Backend {
  std::string_view name;
  std::unique_ptr<Runner> (*open)(const Program&, const Contract&);
  std::vector<Device> (*devices)();
};

constexpr auto kBackends = std::to_array<Backend>({
    {"cpu", open_native, native_devices},
    {"cuda", open_cuda_device, cuda_devices},
    {"opencl", open_opencl, opencl_devices},
    {"python", open_python_worker, [] { return std::vector<Device>{}; }},
    {"vulkan", open_vulkan, vulkan_devices},
});

}  // namespace

std::unique_ptr<Runner> open_runner(const Program& program, const Contract& contract) {
  const auto* backend = std::ranges::find(kBackends, program.backend, &Backend::name);
  if (backend == kBackends.end()) throw Unavailable("there is no " + program.backend + " backend");
  return backend->open(program, contract);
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
