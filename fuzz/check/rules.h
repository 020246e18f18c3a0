#pragma once

#include "fuzz/check/result.h"
#include "oracle/expression/syntax.h"

namespace modcheck {

/// The rules of a file, one to a line. Throws InputError if it cannot be read, or has none.
std::vector<SourceLine> read_rules(const std::string& path);

/// Reads `int`, which gives nothing, or an integer type. Throws InputError.
std::optional<Type> parse_rule_type(std::string_view text);

std::string_view rule_type_name(std::optional<Type> type);

/// One result for each rule, at each of the request's `rule_types`, or else over the integers.
std::vector<Result> check_rules(const std::vector<SourceLine>& rules, const Request& request,
                                const CheckOptions& options);

}  // namespace modcheck
