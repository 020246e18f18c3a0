#pragma once

#include <cstddef>

#include "targets/run/launch.h"

namespace modcheck {

/// The bytes of each argument, with the launch's numbers in their places and zeros elsewhere.
std::vector<std::vector<std::byte>> argument_bytes(const KernelInterface& interface,
                                                   const Launch& launch);

}  // namespace modcheck
