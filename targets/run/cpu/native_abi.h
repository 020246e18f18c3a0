#pragma once

#include <cstddef>

namespace modcheck {

/// What a natively built target exports. It computes `out[i]` from `*progress` up to `count`, and
/// keeps `*progress` at the pair in hand, so that a trap or a hang can name it.
using NativeLoop = void(const void* a, const void* b, void* out, size_t count,
                        volatile size_t* progress);

/// What the worker exports to it. Neither returns.
constexpr auto kSiteHook = "modcheck_reached_site";
constexpr auto kExitHook = "modcheck_exited";

}  // namespace modcheck
