#include "targets/cpu/native_runner.h"

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include <fstream>

#include "targets/cpu/guard.h"
#include "targets/cpu/native_abi.h"
#include "targets/device_choice.h"
#include "targets/process/shared_library.h"

namespace modcheck {
namespace {

/// Each hang costs real time, so a batch with many is given up.
constexpr int kHangsPerBatch = 3;

NativeLoop* load_loop(const Program& program) {
  const FloatEnvironment restore;
  try {
    return SharedLibrary(program.artefact).find<NativeLoop>(program.entry.c_str());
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

class NativeRunner : public Runner {
 public:
  explicit NativeRunner(const Program& program) : loop_(load_loop(program)) {}

  void run(const Batch& batch, Results& results, const RunLimits& limits) override {
    const FloatEnvironment restore;
    RunLimits remaining = limits;
    volatile size_t progress = 0;
    const std::function<void()> work = [&] {
      loop_(batch.a.data(), batch.b.data(), results.values.data(), batch.size(), &progress);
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
  NativeLoop* loop_;
};

}  // namespace

std::unique_ptr<Runner> open_native(const Program& program, const Contract& /*contract*/) {
  choose_device(native_devices(), "cpu", program.device);
  return std::make_unique<NativeRunner>(program);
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
