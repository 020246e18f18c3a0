#pragma once

#include <filesystem>

#include "fuzz/campaign/suite.h"

namespace modcheck {

constexpr auto kManifestName = "modcheck.toml";

/// The manifest in the current folder, or in the nearest one above it.
std::optional<std::filesystem::path> find_manifest();

/// Its entries and its corpus folder. Throws InputError, naming the line.
Suite read_manifest(const std::filesystem::path& file);

}  // namespace modcheck
