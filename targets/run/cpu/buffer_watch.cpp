#include "targets/run/cpu/buffer_watch.h"

namespace modcheck {

namespace {

std::vector<WatchedBuffer> watched;
std::function<void(size_t, uint64_t, uint64_t)> watcher;

}  // namespace

void watch_buffers(std::vector<WatchedBuffer> buffers,
                   std::function<void(size_t, uint64_t, uint64_t)> on_access) {
  watched = std::move(buffers);
  watcher = std::move(on_access);
}

extern "C" bool modcheck_kernel_may_access(uintptr_t address, uint64_t size, uint64_t alignment,
                                           uint32_t writes) {
  for (const WatchedBuffer& buffer : watched) {
    if (address - reinterpret_cast<uintptr_t>(buffer.surroundings.data()) >=
        buffer.surroundings.size())
      continue;
    const uint64_t offset = address - reinterpret_cast<uintptr_t>(buffer.bytes.data());
    if ((address & (alignment - 1)) != 0) return false;
    if (size == 0) return true;
    if (offset > buffer.bytes.size() || size > buffer.bytes.size() - offset ||
        (writes != 0 && !buffer.is_writable))
      return false;
    if (watcher) watcher(&buffer - watched.data(), offset, size);
    return true;
  }
  return true;
}

}  // namespace modcheck
