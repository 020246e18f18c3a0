#include "targets/run/cpu/native_launcher.h"

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <set>

#include "oracle/errors.h"
#include "targets/run/cpu/block_threads.h"
#include "targets/run/cpu/buffer_watch.h"
#include "targets/run/cpu/guard.h"
#include "targets/run/launch_plan.h"

extern "C" {
std::array<uint32_t, modcheck::kStartsBlock + 1> modcheck_kernel_registers;
}

namespace modcheck {

namespace {

constexpr uint64_t kPage = 4096;
/// The most memory that a part of a launch may touch before it is given up.
constexpr size_t kMostPages = 1 << 13;

/// Room for one array. No 32-bit index reaches past the unusable addresses on either side of it.
class FencedRoom {
 public:
  explicit FencedRoom(uint64_t bytes) : size_((bytes + kPage - 1) / kPage * kPage) {
    void* memory = mmap(nullptr, size_ + 2 * kFence, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
      throw Unavailable("cannot reserve addresses for a kernel's buffers: raise `ulimit -v`");
    start_ = static_cast<std::byte*>(memory) + kFence;
  }
  FencedRoom(const FencedRoom&) = delete;
  FencedRoom& operator=(const FencedRoom&) = delete;
  ~FencedRoom() { munmap(start_ - kFence, size_ + 2 * kFence); }

  std::span<std::byte> bytes() const { return {start_, size_}; }
  std::span<const std::byte> with_fences() const { return {start_ - kFence, size_ + 2 * kFence}; }

  void open(uint64_t offset, uint64_t size) const {
    if (mprotect(start_ + offset, size, PROT_READ | PROT_WRITE) != 0)
      throw Unavailable("there is no memory for a kernel's buffers");
  }

 private:
  static constexpr uint64_t kFence = uint64_t{1} << 37;
  uint64_t size_;
  std::byte* start_ = nullptr;
};

uint32_t& launch_register(Register which, size_t dimension) {
  return modcheck_kernel_registers[3 * static_cast<size_t>(which) + dimension];
}

class NativeLauncher : public Launcher {
 public:
  NativeLauncher(NativeKernel kernel, Device device)
      : kernel_(kernel), device_(std::move(device)) {}

  Device device() const override { return device_; }
  void misalign(uint64_t bytes) override { misalignment_ = bytes; }
  bool runs_parts() const override { return kernel_.is_checked; }

  std::byte* array(uint32_t parameter, uint64_t bytes) override {
    std::optional<FencedRoom>& room = rooms_[parameter];
    if (!room || room->bytes().size() < bytes + misalignment_) {
      room.emplace(2 * bytes + kPage);
      room->open(0, room->bytes().size());
    }
    return room->bytes().data() + misalignment_;
  }

  std::optional<Stop> launch(const Launch& launch, const RunLimits& limits) override {
    std::vector<Bits> values = launch.values;
    watch_buffers(place(launch, rooms_, values));
    const Extents& grid = launch.grid;
    return run(launch, limits, [&] {
      for (uint32_t z = 0; z < grid[2]; ++z) {
        for (uint32_t y = 0; y < grid[1]; ++y) {
          for (uint32_t x = 0; x < grid[0]; ++x) run_block(launch.block, {x, y, z}, values.data());
        }
      }
    });
  }

  std::optional<Stop> launch_part(const Launch& launch, const Part& part,
                                  const RunLimits& limits) override {
    Rooms rooms;
    for (const Launch::Array& array : launch.arrays)
      rooms[array.parameter].emplace(array.bytes + misalignment_ + 1);
    std::set<std::pair<uint32_t, uint64_t>> filled;
    const auto touch = [&](uint32_t parameter, uint64_t offset, uint64_t size) {
      const FencedRoom& room = rooms[parameter].value();
      for (uint64_t page = (offset + misalignment_) / kPage * kPage;
           page < offset + misalignment_ + size; page += kPage) {
        if (!filled.emplace(parameter, page).second) continue;
        room.open(page, kPage);
        const uint64_t start = std::max(page, misalignment_);
        part.fill(parameter, start - misalignment_,
                  room.bytes().subspan(start, page + kPage - start));
      }
    };
    touch(part.result, part.result_offset, part.result_bytes.size());
    std::vector<Bits> values = launch.values;
    watch_buffers(place(launch, rooms, values), [&](size_t buffer, uint64_t offset, uint64_t size) {
      if (filled.size() + size / kPage > kMostPages) skip_guarded_run();
      touch(launch.arrays[buffer].parameter, offset, size);
    });
    const std::optional<Stop> stop = run(launch, limits, [&] {
      for (Extents block = part.first_block; block[0] - part.first_block[0] < part.block_count;
           ++block[0]) {
        if (!part.thread || kernel_.has_barriers) {
          run_block(launch.block, block, values.data());
          continue;
        }
        for (size_t i = 0; i < 3; ++i) {
          launch_register(Register::Block, i) = block[i];
          launch_register(Register::Thread, i) = (*part.thread)[i];
        }
        kernel_.thread(values.data());
      }
    });
    watch_buffers({});
    // One thread's share of such a launch may rightly take hours.
    if (stop && stop->reason == Stop::Reason::Hang) return Stop{};
    std::ranges::copy(rooms[part.result].value().bytes().subspan(misalignment_ + part.result_offset,
                                                                 part.result_bytes.size()),
                      part.result_bytes.begin());
    return stop;
  }

 private:
  using Rooms = std::map<uint32_t, std::optional<FencedRoom>>;

  std::vector<WatchedBuffer> place(const Launch& launch, const Rooms& rooms,
                                   std::vector<Bits>& values) const {
    std::vector<WatchedBuffer> buffers;
    for (const Launch::Array& array : launch.arrays) {
      const FencedRoom& room = rooms.at(array.parameter).value();
      buffers.push_back(
          {room.with_fences(), room.bytes().subspan(misalignment_, array.bytes), array.is_fetched});
      values[array.parameter] = reinterpret_cast<uintptr_t>(buffers.back().bytes.data());
    }
    return buffers;
  }

  std::optional<Stop> run(const Launch& launch, const RunLimits& limits,
                          const std::function<void()>& work) {
    for (size_t i = 0; i < 3; ++i) {
      launch_register(Register::BlockSize, i) = launch.block[i];
      launch_register(Register::GridSize, i) = launch.grid[i];
    }
    const FloatEnvironment restore;
    // A launch may outlast the deadline a little, so that a short check still judges one.
    constexpr double kLeastSeconds = 0.5;
    RunLimits whole = limits;
    if (limits.deadline != kNoDeadline)
      whole.deadline = std::max(limits.deadline, after(kLeastSeconds));
    whole.patience = std::max(limits.patience, 5 * RunLimits::kShortPatience);
    constexpr double kSecondsPerByte = 2e-7;
    if (launch.arrays[0].bytes <= 8 * PlannedLaunch::kLargestWhole)
      whole.patience += kSecondsPerByte * static_cast<double>(launch.arrays[0].bytes);
    return run_guarded(work, progress_, whole);
  }

  /// Every second block runs its threads backwards, so that a missing barrier shows either way.
  void run_block(const Extents& size, const Extents& block, const Bits* values) {
    for (size_t i = 0; i < 3; ++i) launch_register(Register::Block, i) = block[i];
    const uint32_t count = size[0] * size[1] * size[2];
    const auto enter = [&](uint32_t turn) {
      const uint32_t number = block[0] % 2 == 0 ? turn : count - 1 - turn;
      const uint32_t row = count == size[0] ? 0 : number / size[0];
      launch_register(Register::Thread, 0) = number - row * size[0];
      launch_register(Register::Thread, 1) = row == 0 ? 0 : row % size[1];
      launch_register(Register::Thread, 2) = row == 0 ? 0 : row / size[1];
      modcheck_kernel_registers[kStartsBlock] = turn == 0 ? 1 : 0;
    };
    progress_ = progress_ + 1;
    if (kernel_.has_barriers)
      return run_with_barriers(count, enter, [&] { kernel_.thread(values); });
    for (uint32_t turn = 0; turn < count; ++turn) {
      enter(turn);
      kernel_.thread(values);
    }
  }

  NativeKernel kernel_;
  Device device_;
  Rooms rooms_;
  uint64_t misalignment_ = 0;
  volatile size_t progress_ = 0;
};

}  // namespace

std::unique_ptr<Launcher> open_native_launcher(NativeKernel kernel, Device device) {
  return std::make_unique<NativeLauncher>(kernel, std::move(device));
}

}  // namespace modcheck
