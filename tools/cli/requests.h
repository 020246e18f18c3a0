#pragma once

#include "tools/cli/arguments.h"

namespace modcheck {

// From what was typed to what the libraries take. All throw InputError.

/// What the options say of every target of the command.
Request common_request(const Arguments& arguments);
/// One for each of `paths`, and for each `--cxx`.
std::vector<Request> requests_of(const Arguments& arguments, const Words& paths);
CheckOptions options_of(const Arguments& arguments);

/// For a command line that names no target of its own, so that its options would change nothing.
void reject_target_options(const Arguments& arguments, std::string_view why);

}  // namespace modcheck
