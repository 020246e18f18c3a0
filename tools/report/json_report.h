#pragma once

#include "fuzz/check/result.h"

namespace modcheck {

/// The document that `--json` prints.
std::string json_report(const std::vector<Result>& results);

std::string json_devices(const std::vector<Device>& devices);

}  // namespace modcheck
