#pragma once

#include "fuzz/check/result.h"

namespace modcheck {

/// The report for a terminal. Results with the verdict Error are left to standard error.
std::string text_report(const std::vector<Result>& results, bool colour);

/// Such as `mod.cu:f  floormod i32`.
std::string title_of(const Result& result);

/// Such as `a = 1, b = 2   Python: 1   got: -1`.
std::string witness_of(const Result& result, const Finding& finding);

/// Replaces the control characters that could drive a terminal.
std::string printable(std::string_view text);

/// Such as `4,294,901,760`.
std::string grouped(uint64_t number);

}  // namespace modcheck
