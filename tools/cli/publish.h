#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "fuzz/check/result.h"
#include "tools/cli/arguments.h"

namespace modcheck {

constexpr auto kMergedReport = "merged.json";

/// Prints the results, writes the reports that were asked for, and returns the exit code.
int publish(const Arguments& arguments, const std::vector<Result>& results);

/// Under `--shard`, marks the results as that shard's and leaves them in `folder` for `merge`. A
/// failure to write becomes one more result.
void save_shard_report(const Arguments& arguments, const std::filesystem::path& folder,
                       std::vector<Result>& results);

/// Throws InputError if standard output does not take it all.
void print(std::string_view text);

}  // namespace modcheck
