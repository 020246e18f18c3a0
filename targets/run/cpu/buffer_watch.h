#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace modcheck {

/// A buffer that checked code may use, in a stretch of addresses where nothing else lies.
struct WatchedBuffer {
  std::span<const std::byte> surroundings;
  std::span<const std::byte> bytes;
  bool is_writable = false;
};

/// Makes `kBufferHook` answer for these buffers. `on_access`, if set, sees each access to one.
void watch_buffers(
    std::vector<WatchedBuffer> buffers,
    std::function<void(size_t buffer, uint64_t offset, uint64_t size)> on_access = {});

}  // namespace modcheck
