#pragma once

#include <map>
#include <string>

namespace modcheck {

/// By name, what stands in for the host's headers, of which NVRTC has none.
std::map<std::string, std::string> nvrtc_headers();

}  // namespace modcheck
