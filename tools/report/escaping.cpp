#include "tools/report/escaping.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <regex>

#include "oracle/text.h"

namespace modcheck {

std::string printable(std::string_view text) {
  std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(std::string(text));
  std::ranges::replace_if(
      letters,
      [](char32_t c) {
        return (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7F && c < 0xA0) || c == 0xFFFE ||
               c == 0xFFFF;
      },
      '?');
  return boost::locale::conv::utf_to_utf<char>(letters);
}

std::string as_markup(std::string_view text) {
  return boost::property_tree::xml_parser::encode_char_entities(printable(text));
}

std::string as_markdown(std::string_view text) {
  static const std::regex kPunctuation("[[:punct:]]");
  return std::regex_replace(replace_all(printable(text), "\n", " "), kPunctuation, "\\$&");
}

std::string percent_encoded(std::string_view text, std::string_view reserved) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = reserved.empty()
                              ? std::isalnum(byte) != 0 || std::string_view("/-._~").contains(c)
                              : !reserved.contains(c);
    encoded += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace modcheck
