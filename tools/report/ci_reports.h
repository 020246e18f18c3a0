#pragma once

#include <string>
#include <vector>

#include "fuzz/check/result.h"

namespace modcheck {

std::string junit_report(const std::vector<Result>& results);
std::string sarif_report(const std::vector<Result>& results);
/// Workflow commands, one to a line.
std::string github_annotations(const std::vector<Result>& results);
std::string markdown_report(const std::vector<Result>& results);

}  // namespace modcheck
