#pragma once

#include <string>
#include <vector>

#include "fuzz/check/result.h"

namespace modcheck {

/// One page, with no script and nothing to fetch.
std::string html_report(const std::vector<Result>& results);

}  // namespace modcheck
