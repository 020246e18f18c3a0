#pragma once

#include <cstddef>
#include <cstdint>

namespace modcheck {

/// What a natively built target exports. It computes `out[i]` from `*progress` up to `count`, and
/// keeps `*progress` at the pair in hand, so that a trap or a hang can name it.
using NativeLoop = void(const void* a, const void* b, void* out, size_t count,
                        volatile size_t* progress);

/// What the worker exports to it. Neither returns.
constexpr auto kSiteHook = "modcheck_reached_site";
constexpr auto kExitHook = "modcheck_exited";

/// One thread of a kernel. It takes the bits of each parameter.
using NativeThread = void(const uint64_t* values);

/// The registers of a launch, each of which has x, y and z.
enum class Register : uint8_t { Thread, Block, BlockSize, GridSize };
/// `uint32_t[13]`: those of the thread in hand, and then whether it is the first of its block to
/// run.
constexpr auto kRegistersSymbol = "modcheck_kernel_registers";
constexpr int kStartsBlock = 12;
/// `void(uint32_t site)`: returns once the block's other threads have come to a barrier too, or
/// have ended. `site` is reached if some have ended, unless it is 0.
constexpr auto kBarrierHook = "modcheck_kernel_barrier";
/// `bool(const void* address, uint64_t size, uint64_t alignment, uint32_t writes)`: false for an
/// access near a buffer that does not lie inside it, is misaligned, or writes an operand.
constexpr auto kBufferHook = "modcheck_kernel_may_access";

}  // namespace modcheck
