#pragma once

#include "fuzz/check/result.h"
#include "oracle/expression/syntax.h"

namespace modcheck {

/// The rules of a file, one to a line. Throws InputError if it cannot be read, or has none.
std::vector<SourceLine> read_rules(const std::string& path);

/// Reads `int`, which gives nothing, or an integer type. Throws InputError.
std::optional<Type> parse_rule_type(std::string_view text);

/// One result for each rule, over unbounded integers or at a `machine` type.
std::vector<Result> check_rules(const std::vector<SourceLine>& rules, std::optional<Type> machine,
                                const CheckOptions& options);

}  // namespace modcheck
