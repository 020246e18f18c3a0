#pragma once

#include <map>

#include "fuzz/check/result.h"

namespace modcheck {

/// The report for a terminal. Results with the verdict Error are left to standard error.
std::string text_report(const std::vector<Result>& results, bool colour);

/// Such as `mod.cu:f  floormod i32`.
std::string title_of(const Result& result);

/// Such as `a = 1, b = 2   Python: 1   got: -1`.
std::string witness_of(const Result& result, const Finding& finding);

/// The verdict in words: for a replay, `fixed` or `still failing`.
std::string verdict_of(const Result& result);

/// Whether a known finding is still there.
std::string status_of(const Result& result, const KnownStatus& status);

/// Such as `2 proved, 1 refuted`.
std::string summary_of(const std::vector<Result>& results);

/// One result's part of the text report.
std::string details_of(const Result& result);

/// Results by target and type.
struct Matrix {
  struct Row {
    std::string label;
    /// By type, the result's index.
    std::map<std::string, size_t> cells;
  };

  explicit Matrix(const std::vector<Result>& results);

  std::vector<std::string> columns;
  std::vector<Row> rows;
};

/// Such as `4,294,901,760`.
std::string grouped(uint64_t number);

}  // namespace modcheck
