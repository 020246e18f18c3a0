#pragma once

#include <CLI/CLI.hpp>

namespace modcheck {

/// Completes the commands and their options, for `bash`, `zsh` or `fish`. Throws InputError.
std::string completion_script(const CLI::App& app, std::string_view shell);

}  // namespace modcheck
