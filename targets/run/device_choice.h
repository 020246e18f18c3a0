#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// The index of the device that `--device` asks for: by backend, by `backend:N`, by `gpu`, or by a
/// part of its name. A GPU comes before other matches. Throws Unavailable if there is none.
size_t choose_device(const std::vector<Device>& devices, std::string_view backend,
                     std::string_view wanted);

/// Throws UnsupportedType unless the device lists the type among its capabilities.
void require_type(const Device& device, Type type);

}  // namespace modcheck
