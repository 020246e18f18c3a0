#pragma once

#include "fuzz/request/paths.h"

namespace modcheck {

/// One spelling for each file.
std::string full_path(const NamedPath& path);

/// Equal for two requests where they agree on every option up to `level`, with each path replaced
/// by what `name_of` gives for it. The corpus compares builds, shards compare claims, and the cache
/// compares runs.
std::string identity(const Settings& settings, Option::Level level,
                     const MovePath& name_of = full_path);

/// The environment variables that change what a compiler builds, as `NAME=VALUE` lines. Those that
/// hold folders are left out unless `with_folders`.
std::string compiler_environment(bool with_folders);

}  // namespace modcheck
