#pragma once

#include <optional>

#include "targets/run/vulkan/vulkan_features.h"

namespace modcheck {

/// The first thing that a SPIR-V module declares and that the device does not offer, such as
/// `the capability Float64`. A driver that is given such a module may do anything.
std::optional<std::string> unmet_need(const std::string& module, const VulkanFeatures& device);

}  // namespace modcheck
