#pragma once

#include <cstdint>
#include <functional>

namespace modcheck {

/// Calls `thread` with each number below `count`, each on a stack of its own, and switches among
/// them at `kBarrierHook`. `resume` comes before a thread goes on, and also before it starts.
void run_with_barriers(uint32_t count, const std::function<void(uint32_t)>& resume,
                       const std::function<void()>& thread);

}  // namespace modcheck
