#pragma once

#include "fuzz/check/result.h"

namespace modcheck {

constexpr int kJsonFormat = 1;

/// The document that `--json` prints.
std::string json_report(const std::vector<Result>& results);

/// Throws InputError.
std::vector<Result> read_json_report(std::string_view text);

std::string json_devices(const std::vector<Device>& devices);

}  // namespace modcheck
