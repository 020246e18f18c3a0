#pragma once

#include "fuzz/request/options.h"
#include "fuzz/request/toml_table.h"

namespace modcheck {

// Settings as a TOML table, in the manifest and in reproducers.

std::vector<std::string_view> keys_of(Place place);

/// Applies the table's keys to `defaults`. Throws InputError, naming the line.
Settings read_settings(const TomlTable& table, Place place, Settings defaults = {});

/// The lines of a table, for a file in `folder`.
std::string write_settings(const Settings& settings, Place place,
                           const std::filesystem::path& folder);

}  // namespace modcheck
