// A standard libFuzzer binary. It gives each batch to every target in the folder `PROGRAM.targets`,
// which `modcheck harness` writes, and aborts at the first failure.

#include <fmt/format.h>

#include "fuzz/engines/harness.h"
#include "fuzz/engines/layouts.h"
#include "fuzz/examiner.h"
#include "fuzz/standalone/bundle.h"
#include "oracle/reference.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

class Differential {
 public:
  explicit Differential(const std::vector<Plan>& plans) {
    size_t batch_size = 0;
    for (const Plan& plan : plans) {
      batch_size = std::max(
          batch_size, examiners_.emplace_back(std::make_unique<Examiner>(plan))->batch_size());
    }
    harness_ = std::make_unique<Harness>(plans, batch_size);
  }

  int test(std::span<const uint8_t> input) {
    const Batch* batch = harness_->expand(input);
    if (batch == nullptr) return -1;
    for (const auto& examiner : examiners_) {
      Batch copy = *batch;
      const BatchSink examine = [&](Batch& call) {
        for (const Failure& failure : examiner->examine(call)) {
          if (!failure.cause.is_excused_by(examiner->plan().contract))
            fail(examiner->plan(), failure);
        }
        return true;
      };
      const auto& layouts = examiner->setup().layouts;
      layouts ? arrange_for_replay(*layouts, copy, examine) : examine(copy);
    }
    return 0;
  }

 private:
  [[noreturn]] static void fail(const Plan& plan, const Failure& failure) {
    const Contract& contract = plan.contract;
    const auto text = [&](Bits bits) { return format_value(contract.type, bits); };
    fmt::print(stderr,
               "modcheck: {} is {} at a = {}, b = {}. Python: {}. Replay the input with `modcheck "
               "repro --target`.\n",
               plan.target.name, name(failure.cause.kind), text(failure.pair.a),
               text(failure.pair.b), text(reference(contract.op, contract.type, failure.pair)));
    std::abort();
  }

  std::vector<std::unique_ptr<Examiner>> examiners_;
  std::unique_ptr<Harness> harness_;
};

Differential* differential = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  try {
    differential = new Differential(read_bundle(std::filesystem::read_symlink("/proc/self/exe")));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "modcheck: {}\n", error.what());
    std::_Exit(2);
  }
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return differential->test({data, size});
}

}  // namespace modcheck
