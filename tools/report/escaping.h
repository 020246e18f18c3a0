#pragma once

#include <string>
#include <string_view>

namespace modcheck {

// Each keeps a user's text from being read as anything else.

/// Valid UTF-8, without the control characters that could drive a terminal.
std::string printable(std::string_view text);
/// For HTML and XML, in an element or in a quoted attribute.
std::string as_markup(std::string_view text);
/// On one line, so that it also fits a table's cell.
std::string as_markdown(std::string_view text);
/// Writes each of the `reserved` bytes, or each byte but the unreserved ones of a URI path, as %XX.
std::string percent_encoded(std::string_view text, std::string_view reserved = {});

}  // namespace modcheck
