#include "targets/run/cpu/native_array.h"

#include <sys/mman.h>

#include <cstring>

#include "oracle/errors.h"
#include "oracle/value.h"
#include "targets/run/array_runner.h"
#include "targets/run/cpu/buffer_watch.h"
#include "targets/run/cpu/guard.h"

namespace modcheck {

namespace {

/// Bytes on each side of an array: more than any unrolled vector loop oversteps.
constexpr size_t kMargin = 1024;
constexpr std::array<uint8_t, 2> kCanaries{0xA7, 0x59};

/// Room for one array, before memory that cannot be read. It lives as long as its worker.
class Arena {
 public:
  Arena() {
    void* memory =
        mmap(nullptr, kRoom + kFence, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw Unavailable("cannot map memory for arrays");
    end_ = static_cast<std::byte*>(memory) + kRoom;
    mprotect(end_, kFence, PROT_NONE);
  }

  /// As near to the fence as the alignment and the margin allow.
  std::byte* place(const Batch& batch, size_t margin) const {
    const size_t element = byte_size(batch.type());
    const size_t offset = batch.layout.offset * element % Layout::kAlignment;
    return end_ - margin -
           (offset + batch.size() * element + Layout::kAlignment - 1) / Layout::kAlignment *
               Layout::kAlignment +
           offset;
  }

  WatchedBuffer watched(const void* array, size_t bytes, bool is_writable) const {
    return {
        {end_ - kRoom, kRoom + kFence}, {static_cast<const std::byte*>(array), bytes}, is_writable};
  }

 private:
  static constexpr size_t kFence = 1 << 16;
  static constexpr size_t kRoom = Call::kLongest * sizeof(Bits) + kFence;

  std::byte* end_ = nullptr;
};

class NativeArrayRunner : public ArrayRunner {
 public:
  NativeArrayRunner(ArrayFunction* function, Device device)
      : function_(function), device_(std::move(device)) {}

  Device device() const override { return device_; }
  std::optional<LayoutSupport> layouts() const override { return LayoutSupport{}; }

 private:
  std::optional<Stop> call(const Batch& batch, Column& out, const RunLimits& limits) override {
    const size_t bytes = batch.size() * byte_size(batch.type());
    if (batch.size() > Call::kLongest) throw InputError("a call is longer than modcheck's limit");
    std::byte* result = result_.place(batch, kMargin);
    if (batch.size() == 1 && call_over(kCanaries[0], batch, 0, result, limits))
      return Stop{.reason = Stop::Reason::WhenEmpty};
    if (const auto stop = call_over(kCanaries[0], batch, batch.size(), result, limits)) return stop;
    std::memcpy(out.data(), result, bytes);
    // A result may equal one canary by chance, but not both.
    return with_storage(batch.type(), [&]<class T>(T) -> std::optional<Stop> {
      const auto canary = [](int which) {
        return static_cast<T>(kCanaries[which] * 0x0101010101010101);
      };
      const T* first = out.data<T>();
      if (std::count(first, first + batch.size(), canary(0)) == 0) return std::nullopt;
      if (const auto stop = call_over(kCanaries[1], batch, batch.size(), result, limits))
        return stop;
      for (size_t i = 0; i < batch.size(); ++i) {
        if (first[i] == canary(0) && reinterpret_cast<const T*>(result)[i] == canary(1))
          return Stop{.reason = Stop::Reason::Unwritten};
      }
      return std::nullopt;
    });
  }

  std::optional<Stop> call_over(uint8_t canary, const Batch& batch, size_t length,
                                std::byte* result, const RunLimits& limits) {
    const size_t bytes = length * byte_size(batch.type());
    void* a =
        std::memcpy(a_.place(batch, 0), batch.a.data(), batch.size() * byte_size(batch.type()));
    void* b =
        std::memcpy(b_.place(batch, 0), batch.b.data(), batch.size() * byte_size(batch.type()));
    std::memset(result - kMargin, canary, bytes + 2 * kMargin);
    watch_buffers({a_.watched(a, bytes, false), b_.watched(b, bytes, false),
                   result_.watched(result, bytes, true)});
    const FloatEnvironment restore;
    const volatile size_t progress = 0;
    if (const auto stop = run_guarded([&] { function_(a, b, result, length); }, progress, limits))
      return stop;
    const bool is_intact = result[bytes] == std::byte{canary} &&
                           std::memcmp(result + bytes, result + bytes + 1, kMargin - 1) == 0 &&
                           std::memcmp(result - kMargin, result + bytes, kMargin) == 0 &&
                           std::memcmp(a, batch.a.data(), bytes) == 0 &&
                           std::memcmp(b, batch.b.data(), bytes) == 0;
    return is_intact ? std::nullopt : std::optional(Stop{.reason = Stop::Reason::Overrun});
  }

  ArrayFunction* function_;
  Device device_;
  Arena a_;
  Arena b_;
  Arena result_;
};

}  // namespace

std::unique_ptr<Runner> open_array_function(ArrayFunction* function, Device device) {
  return std::make_unique<NativeArrayRunner>(function, std::move(device));
}

bool writes_an_array(void* function, Type type) {
  constexpr size_t kLength = 64;
  const Batch batch(type, std::vector(2 * kLength, Pair{from_int(type, 7), from_int(type, 2)}));
  Batch results = batch;
  const FloatEnvironment restore;
  const volatile size_t progress = 0;
  run_guarded(
      [&] {
        reinterpret_cast<ArrayFunction*>(function)(batch.a.data(), batch.b.data(), results.a.data(),
                                                   kLength);
      },
      progress, {.patience = 0.5});
  return results.pairs() != batch.pairs();
}

}  // namespace modcheck
