#pragma once

#include <filesystem>

#include "fuzz/plan.h"

namespace modcheck {

/// Copies the libFuzzer binary to `program`, and the plans with all that they run to the folder
/// `program.targets`. The two can be moved together.
void write_bundle(std::vector<Plan> plans, const std::filesystem::path& program);

/// The plans that belong to `program`.
std::vector<Plan> read_bundle(const std::filesystem::path& program);

}  // namespace modcheck
