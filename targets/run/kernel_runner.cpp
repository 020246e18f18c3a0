#include "targets/run/kernel_runner.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <set>

#include "targets/run/array_runner.h"

namespace modcheck {

namespace {

/// A result may equal one canary by chance, but not both.
constexpr std::array<uint8_t, 2> kResultCanaries{0xA7, 0x59};
/// From this size a launch takes too long to repeat for each failing pair.
constexpr uint64_t kCostlySize = 1 << 13;

constexpr size_t kMostCompiledBlocks = 2;

/// The pairs of one launch. Element `first` gets the first of them, and copies fill the rest.
struct Filling {
  std::span<const std::byte> pattern(const Column& column) const {
    const size_t size = byte_size(column.type());
    return {column.data() + start * size, count * size};
  }

  size_t start = 0;
  size_t count = 0;
  uint64_t first = 0;
};

void fill_with(std::span<const std::byte> pattern, uint64_t phase, std::span<std::byte> bytes) {
  size_t done = 0;
  for (size_t from = phase % pattern.size(); done < std::min(bytes.size(), pattern.size());
       from = 0) {
    const size_t length =
        std::min({pattern.size() - from, pattern.size() - done, bytes.size() - done});
    std::memcpy(&bytes[done], &pattern[from], length);
    done += length;
  }
  for (; done < bytes.size(); done *= 2)
    std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));
}

class KernelRunner : public ArrayRunner {
 public:
  KernelRunner(const Program& program, std::unique_ptr<Launcher> launcher)
      : plan_(program.plan),
        binding_(plan_.binding),
        launcher_(std::move(launcher)),
        has_scalar_divisor_(binding_.b && !program.interface.parameters[*binding_.b].is_array),
        least_size_(plan_launch(plan_, {}, 1).size),
        blocks_{plan_launch(plan_, {}, 1).launch.block} {}

  Device device() const override { return launcher_->device(); }
  size_t batch_size() const override {
    return std::clamp<size_t>(std::bit_floor(least_size_), 4096, 1 << 17);
  }
  std::optional<LayoutSupport> layouts() const override {
    return LayoutSupport{.launch = plan_.variables,
                         .least_size = least_size_,
                         .needs_one_divisor = has_scalar_divisor_};
  }
  bool takes(const Batch& batch) override {
    const PlannedLaunch& launch = planned(batch.layout, batch.size());
    if (launch.is_large()) return launcher_->runs_parts();
    if (!launcher_->compiles_each_block() || blocks_.size() < kMostCompiledBlocks)
      blocks_.insert(launch.launch.block);
    return blocks_.contains(launch.launch.block);
  }

 private:
  bool is_costly(const Stop& stop) const override {
    return ArrayRunner::is_costly(stop) || least_size_ >= kCostlySize;
  }

  const PlannedLaunch& planned(const Layout& layout, size_t length) {
    constexpr size_t kMostKept = 256;
    if (planned_.size() > kMostKept) planned_.clear();
    const auto [place, is_new] = planned_.try_emplace({layout, length});
    if (is_new) place->second = plan_launch(plan_, layout, length);
    return place->second;
  }

  std::optional<Stop> call(const Batch& batch, Column& out, const RunLimits& given) override {
    RunLimits limits = given;
    // Once a launch is too small for what is left, a longer one is not to be had.
    size_t longest = batch.size();
    for (size_t start = 0; start < batch.size();) {
      size_t count = has_scalar_divisor_ ? 1 : batch.size() - start;
      while (start + count < batch.size() && batch.b[start + count] == batch.b[start]) ++count;
      const PlannedLaunch& planned = this->planned(batch.layout, std::min(count, longest));
      if (planned.size < count) longest = std::max<uint64_t>(planned.size, 1);
      count = std::clamp<uint64_t>(planned.size, 1, count);
      const Filling filling{
          start, count,
          std::min(batch.layout.element, planned.size - std::min(planned.size, count))};
      const std::span results(out.data() + start * byte_size(batch.type()),
                              count * byte_size(batch.type()));
      if (const auto stop = run_launch(planned, batch, filling, results, limits)) return stop;
      start += count;
      limits.meanwhile = [] {};
    }
    return std::nullopt;
  }

  Launch with_operands(const PlannedLaunch& planned, const Batch& batch,
                       const Filling& filling) const {
    Launch launch = planned.launch;
    const auto add = [&](uint32_t parameter, bool is_written) {
      if (!std::ranges::contains(launch.arrays, parameter, &Launch::Array::parameter))
        launch.arrays.push_back(
            {parameter, planned.size * byte_size(batch.type()), true, is_written});
    };
    add(binding_.out, true);
    add(binding_.a, false);
    if (binding_.b && has_scalar_divisor_) launch.values[*binding_.b] = batch.b[filling.start];
    if (binding_.b && !has_scalar_divisor_) add(*binding_.b, false);
    for (const uint32_t spare : binding_.spares) add(spare, true);

    return launch;
  }

  std::optional<Stop> run_launch(const PlannedLaunch& planned, const Batch& batch,
                                 const Filling& filling, std::span<std::byte> results,
                                 const RunLimits& limits) {
    const size_t size = byte_size(batch.type());
    const Launch launch = with_operands(planned, batch, filling);
    const bool is_in_place = binding_.out == binding_.a || binding_.out == binding_.b;
    launcher_->misalign(batch.layout.offset * size);
    std::vector<bool> untouched;
    for (const uint8_t canary : kResultCanaries) {
      const auto fill = [&](uint32_t parameter, uint64_t offset, std::span<std::byte> bytes) {
        if (parameter != binding_.a && parameter != binding_.b) {
          std::ranges::fill(bytes, std::byte{canary});
          return;
        }
        const std::span<const std::byte> pattern =
            filling.pattern(parameter == binding_.a ? batch.a : batch.b);
        fill_with(pattern, offset + pattern.size() - filling.first * size % pattern.size(), bytes);
      };
      std::span<const std::byte> written = results;
      if (planned.is_large()) {
        if (const auto stop = launcher_->launch_part(
                launch, part_of(planned, batch.layout, filling, fill, results, size), limits))
          return stop;
      } else {
        for (const Launch::Array& array : launch.arrays) {
          std::byte* memory = launcher_->array(array.parameter, array.bytes);
          fill(array.parameter, 0, {memory, array.bytes});
          if (array.parameter == binding_.out) written = {memory, array.bytes};
        }
        if (const auto stop = launcher_->launch(launch, limits)) return stop;
        if (planned.size == 0) return Stop{};
        std::ranges::copy(written.subspan(filling.first * size, results.size()), results.begin());
      }
      if (is_in_place || !keeps_canary(batch.type(), written, canary, untouched))
        return std::nullopt;
    }
    // Of a part of a launch, that only shows that another thread may be the writer.
    return Stop{.reason = planned.is_large() ? Stop::Reason::Skipped : Stop::Reason::Unwritten};
  }

  /// True if an element holds the canary, as it did every earlier one.
  static bool keeps_canary(Type type, std::span<const std::byte> bytes, uint8_t canary,
                           std::vector<bool>& untouched) {
    return with_storage(type, [&]<class T>(T) {
      const std::span elements(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T));
      const auto value = static_cast<T>(canary * 0x0101010101010101);
      if (std::ranges::count(elements, value) == 0) return false;
      untouched.resize(elements.size(), true);
      for (size_t i = 0; i < elements.size(); ++i)
        untouched[i] = untouched[i] && elements[i] == value;
      return std::ranges::contains(untouched, true);
    });
  }

  Launcher::Part part_of(const PlannedLaunch& planned, const Layout& layout, const Filling& filling,
                         decltype(Launcher::Part::fill) fill, std::span<std::byte> results,
                         size_t size) const {
    Launcher::Part part{.fill = std::move(fill),
                        .result = binding_.out,
                        .result_offset = filling.first * size,
                        .result_bytes = results};
    const uint64_t stride = std::max<uint64_t>(planned.stride, 1);
    const uint32_t blocks = planned.launch.grid[0];
    part.first_block[0] = filling.first / stride % blocks;
    part.block_count = std::min<uint64_t>(filling.count / stride + 2, blocks - part.first_block[0]);
    for (const Setting& setting : layout.launch) {
      const size_t place =
          std::ranges::find(plan_.place_names, setting.name) - plan_.place_names.begin();
      if (place >= plan_.place_names.size()) continue;
      part.block_count = 1;
      if (place >= 3) part.first_block[place - 3] = setting.bits % planned.launch.grid[place - 3];
      if (place < 3)
        (part.thread ? *part.thread : part.thread.emplace())[place] =
            setting.bits % planned.launch.block[place];
    }
    return part;
  }

  LaunchPlan plan_;
  const Binding& binding_;
  std::unique_ptr<Launcher> launcher_;
  bool has_scalar_divisor_;
  uint64_t least_size_;
  /// The sizes of block that it takes, the usual one among them.
  std::set<Extents> blocks_;
  std::map<std::pair<Layout, size_t>, PlannedLaunch> planned_;
};

}  // namespace

std::unique_ptr<Runner> open_kernel_runner(const Program& program,
                                           std::unique_ptr<Launcher> launcher) {
  return std::make_unique<KernelRunner>(program, std::move(launcher));
}

}  // namespace modcheck
