#include "targets/run/cpu/native_runner.h"

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include <fstream>

#include "targets/process/shared_library.h"
#include "targets/run/cpu/guard.h"
#include "targets/run/cpu/native_abi.h"
#include "targets/run/cpu/native_array.h"
#include "targets/run/cpu/native_launcher.h"
#include "targets/run/device_choice.h"
#include "targets/run/kernel_runner.h"

namespace modcheck {
namespace {

/// Each hang costs real time, so a batch with many is given up.
constexpr int kHangsPerBatch = 3;

void* load_entry(const Program& program) {
  const FloatEnvironment restore;
  try {
    return SharedLibrary(program.artefact).find<void>(program.entry.c_str());
  } catch (const Unavailable& error) {
    const std::string_view message = error.what();
    throw InputError(fmt::format("the target does not load: {}. Give its libraries after `--`",
                                 message.substr(message.find(": ") + 2)));
  }
}

std::string processor_model() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "native";
}

template <class T>
void scalar_loop(void* function, const Batch& batch, Column& out, volatile size_t& progress) {
  const T* a = batch.a.data<T>();
  const T* b = batch.b.data<T>();
  T* results = out.data<T>();
  for (size_t i = progress, size = batch.size(); i < size; progress = ++i)
    results[i] = reinterpret_cast<T (*)(T, T)>(function)(a[i], b[i]);
}

/// In the order of Type. A bf16 travels in the same register as an f16.
constexpr std::array kScalarLoops{
    scalar_loop<int8_t>,   scalar_loop<int16_t>,  scalar_loop<int32_t>,  scalar_loop<int64_t>,
    scalar_loop<uint8_t>,  scalar_loop<uint16_t>, scalar_loop<uint32_t>, scalar_loop<uint64_t>,
    scalar_loop<_Float16>, scalar_loop<_Float16>, scalar_loop<float>,    scalar_loop<double>};

class NativeRunner : public Runner {
 public:
  NativeRunner(void* entry, bool is_loop) : entry_(entry), is_loop_(is_loop) {}

  void run(const Batch& batch, Results& results, const RunLimits& limits) override {
    const FloatEnvironment restore;
    RunLimits remaining = limits;
    volatile size_t progress = 0;
    const std::function<void()> work = [&] {
      if (!is_loop_)
        return kScalarLoops[static_cast<size_t>(batch.type())](entry_, batch, results.values,
                                                               progress);
      reinterpret_cast<NativeLoop*>(entry_)(batch.a.data(), batch.b.data(), results.values.data(),
                                            batch.size(), &progress);
    };
    int hangs = 0;
    while (progress < batch.size() && hangs < kHangsPerBatch) {
      const std::optional<Stop> stop = run_guarded(work, progress, remaining);
      if (!stop || stop->reason == Stop::Reason::Skipped) break;
      results.stops.push_back(*stop);
      progress = stop->index + 1;
      if (stop->reason == Stop::Reason::Hang) {
        ++hangs;
        remaining.patience = RunLimits::kShortPatience;
      }
    }
    for (size_t i = progress; i < batch.size(); ++i)
      results.stops.push_back({static_cast<uint32_t>(i)});
  }

  Device device() const override { return native_devices().front(); }

 private:
  void* entry_;
  bool is_loop_;
};

}  // namespace

std::unique_ptr<Runner> open_native(const Program& program, const Contract& contract) {
  choose_device(native_devices(), "cpu", program.device);
  void* entry = load_entry(program);
  if (program.form == Program::Form::Kernel) {
    const NativeKernel kernel{reinterpret_cast<NativeThread*>(entry),
                              program.interface.has_barriers, program.is_checked};
    return open_kernel_runner(program, open_native_launcher(kernel, native_devices().front()));
  }
  if (program.form == Program::Form::Array ||
      (program.form == Program::Form::ScalarOrArray && writes_an_array(entry, contract.type))) {
    return open_array_function(reinterpret_cast<ArrayFunction*>(entry), native_devices().front());
  }
  return std::make_unique<NativeRunner>(entry, program.form == Program::Form::Loop);
}

std::vector<Device> native_devices() {
  utsname system{};
  uname(&system);
  return {{.backend = "cpu",
           .name = fmt::format("the {} CPU", std::string(system.machine)),
           .driver = fmt::format("{}, glibc {}", processor_model(), gnu_get_libc_version()),
           .capabilities = {Names<Type>::kNames.begin(), Names<Type>::kNames.end()}}};
}

}  // namespace modcheck
