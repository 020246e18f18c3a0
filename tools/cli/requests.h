#pragma once

#include "fuzz/check/result.h"
#include "tools/cli/arguments.h"

namespace modcheck {

// From what was typed to what the libraries take, and back. All throw InputError.

/// One for each of `paths`, and for each `--cxx`.
std::vector<Request> specs_of(const Arguments& arguments, const std::vector<std::string>& paths);
Operation operation_of(const Arguments& arguments);
CheckOptions options_of(const Arguments& arguments);

}  // namespace modcheck
