#include "targets/run/vulkan/dispatch_runner.h"

#include "oracle/errors.h"
#include "targets/run/vulkan/vulkan_launcher.h"
#include "targets/run/wrapper_runner.h"

namespace modcheck {
namespace {

class DispatchRunner : public Runner {
 public:
  DispatchRunner(Program program, const Contract& contract) : plan_(program.dispatch) {
    KernelInterface& interface = program.interface;
    interface.specialisations.insert(plan_.specialisations.begin(), plan_.specialisations.end());
    const auto add = [&](Argument argument, const std::vector<uint8_t>& bytes) {
      const auto index = static_cast<uint32_t>(interface.arguments.size());
      for (const uint8_t byte : bytes) {
        interface.parameters.push_back(
            {.type = Type::U8, .argument = index, .offset = argument.size++});
        launch_.values.push_back(byte);
      }
      interface.arguments.push_back(argument);
      return Parameter{
          .type = contract.type, .is_array = true, .argument = index, .offset = argument.size};
    };
    if (!plan_.push_constants.empty()) add({}, plan_.push_constants);
    for (const Dispatch::Buffer& buffer : plan_.buffers) {
      const auto form = buffer.is_uniform ? Argument::Form::Uniform : Argument::Form::Storage;
      const Parameter array = add({form, 0, buffer.set, buffer.binding}, buffer.constants);
      const auto parameter = static_cast<uint32_t>(interface.parameters.size());
      interface.parameters.push_back(array);
      launch_.values.push_back(0);
      if (buffer.holds_a) a_ = parameter;
      if (buffer.holds_b) b_ = parameter;
      if (buffer.holds_result) result_ = parameter;
      if (buffer.holds_a || buffer.holds_b || buffer.holds_result)
        launch_.arrays.push_back(
            {parameter, plan_.elements * byte_size(contract.type), true, true});
    }
    launcher_ = vulkan_launcher(program, contract);
  }

  void run(const Batch& batch, Results& results, const RunLimits& limits) override {
    for (size_t start = 0; start < batch.size(); start += plan_.elements) {
      const size_t count = std::min<size_t>(plan_.elements, batch.size() - start);
      const size_t groups =
          plan_.can_be_cut ? (count * plan_.groups - 1) / plan_.elements + 1 : plan_.groups;
      const size_t computed = plan_.elements * groups / plan_.groups;
      with_storage(batch.type(), [&]<class T>(T) {
        const auto array = [&](uint32_t parameter) {
          return reinterpret_cast<T*>(launcher_->array(parameter, plan_.elements * sizeof(T)));
        };
        for (const auto& [column, parameter] : {std::pair{&batch.a, a_}, {&batch.b, b_}}) {
          if (!parameter) continue;
          // Spare invocations get a real pair, since a kernel may hang on any other.
          const T* values = column->template data<T>() + start;
          std::fill_n(std::copy_n(values, count, array(*parameter)), computed - count, values[0]);
        }
        launch_.grid[0] = groups;
        if (launcher_->launch(launch_, start == 0 ? limits : RunLimits{}))
          throw Unavailable("the dispatch is past the limits of " + device().name);
        std::copy_n(array(result_), count, results.values.data<T>() + start);
      });
    }
  }

  Device device() const override { return launcher_->device(); }
  size_t batch_size() const override {
    return std::max<size_t>(std::bit_ceil(plan_.elements), 4096);
  }

 private:
  Dispatch plan_;
  Launch launch_;
  std::unique_ptr<Launcher> launcher_;
  std::optional<uint32_t> a_;
  std::optional<uint32_t> b_;
  uint32_t result_ = 0;
};

}  // namespace

std::unique_ptr<Runner> open_dispatch(const Program& program, const Contract& contract) {
  if (program.dispatch.buffers.empty()) return open_wrapper(program, contract);
  return std::make_unique<DispatchRunner>(program, contract);
}

}  // namespace modcheck
