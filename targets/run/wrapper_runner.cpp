#include "targets/run/wrapper_runner.h"

#include <fmt/format.h>

#include <cstring>

#include "oracle/errors.h"
#include "targets/run/backend.h"

namespace modcheck {
namespace {

class WrapperRunner : public Runner {
 public:
  WrapperRunner(Program program, const Contract& contract) {
    const Backend& backend = backend_named(program.backend);
    has_count_ = backend.wrapper.arrays == Argument::Form::Value;
    KernelInterface& interface = program.interface;
    for (const uint32_t i : {kA, kB, kOut}) {
      interface.arguments.push_back(
          {.form = backend.wrapper.arrays, .size = has_count_ ? 8U : 0U, .binding = i});
      interface.parameters.push_back({.type = contract.type, .is_array = true, .argument = i});
      launch_.arrays.push_back({.parameter = i, .is_sent = i != kOut, .is_fetched = i == kOut});
    }
    if (has_count_) {
      interface.arguments.push_back({.size = sizeof(uint32_t)});
      interface.parameters.push_back({.type = Type::U32, .argument = kCount});
    }
    launch_.values.resize(kCount + 1);
    launch_.block[0] = backend.wrapper.block;
    launcher_ = backend.launcher(program, contract);
    for (const uint32_t i : {kA, kB, kOut})
      arrays_[i] = launcher_->array(i, kBatch * byte_size(contract.type));
  }

  void run(const Batch& batch, Results& results, const RunLimits& limits) override {
    const size_t size = byte_size(batch.type());
    for (size_t start = 0; start < batch.size(); start += kBatch) {
      const size_t count = std::min(kBatch, batch.size() - start);
      launch_.grid[0] = (count - 1) / launch_.block[0] + 1;
      launch_.values[kCount] = count;
      const size_t computed = has_count_ ? count : launch_.grid[0] * launch_.block[0];
      for (Launch::Array& array : launch_.arrays) array.bytes = computed * size;
      for (const auto& [array, column] :
           {std::pair{arrays_[kA], &batch.a}, {arrays_[kB], &batch.b}}) {
        std::memcpy(array, column->data() + start * size, count * size);
        // Spare threads get a real pair, since a kernel may hang on any other.
        for (size_t i = count; i < computed; ++i)
          std::memcpy(array + i * size, column->data() + start * size, size);
      }
      if (launcher_->launch(launch_, start == 0 ? limits : RunLimits{})) {
        throw Unavailable(
            fmt::format("{} cannot run it in blocks of {} threads: pick another --device",
                        device().name, launch_.block[0]));
      }
      std::memcpy(results.values.data() + start * size, arrays_[kOut], count * size);
    }
  }

  Device device() const override { return launcher_->device(); }
  size_t batch_size() const override { return kBatch; }

 private:
  static constexpr size_t kBatch = 1 << 17;
  // The kernel's parameters.
  static constexpr uint32_t kA = 0;
  static constexpr uint32_t kB = 1;
  static constexpr uint32_t kOut = 2;
  static constexpr uint32_t kCount = 3;

  bool has_count_ = false;
  Launch launch_;
  std::unique_ptr<Launcher> launcher_;
  std::array<std::byte*, 3> arrays_{};
};

}  // namespace

std::unique_ptr<Runner> open_wrapper(const Program& program, const Contract& contract) {
  return std::make_unique<WrapperRunner>(program, contract);
}

}  // namespace modcheck
