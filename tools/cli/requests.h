#pragma once

#include "fuzz/check/result.h"
#include "tools/cli/arguments.h"

namespace modcheck {

// From what was typed to what the libraries take, and back. All throw InputError.

/// One for each of `paths`, and for each `--cxx`.
std::vector<TargetSpec> specs_of(const Arguments& arguments, const std::vector<std::string>& paths);
CheckOptions options_of(const Arguments& arguments);

/// Prints the results, writes the reports that were asked for, and returns the exit code.
int publish(const Arguments& arguments, const std::vector<Result>& results);

/// Throws if standard output does not take it all.
void print(std::string_view text);

}  // namespace modcheck
