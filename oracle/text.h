#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace modcheck {

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// The lines of a text file, without a byte-order mark or line endings.
std::vector<std::string> split_lines(std::string_view text);

}  // namespace modcheck
