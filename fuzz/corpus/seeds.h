#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "fuzz/check/result.h"

namespace modcheck {

// The libFuzzer inputs that a campaign resumes from: one text file for each target and type, with a
// line of hexadecimal digits for each input.

using Seeds = std::set<std::string>;

std::filesystem::path seed_folder(const std::filesystem::path& corpus, const Request& spec);
std::filesystem::path seed_file(const std::filesystem::path& corpus, const Result& result);

/// Empty if there is no such file. Throws InputError if it is damaged.
Seeds read_seeds(const std::filesystem::path& file);

/// Changes the file under a lock, so that two campaigns keep each other's inputs.
void update_seeds(const std::filesystem::path& file, const Seeds& removed, const Seeds& added);

}  // namespace modcheck
