#include "oracle/names.h"

#include <fmt/format.h>

#include <algorithm>

#include "oracle/errors.h"
#include "oracle/text.h"

namespace modcheck {

size_t index_of_name(std::string_view text, std::span<const char* const> names,
                     std::string_view what) {
  const std::string wanted = lower_case(trim(text));
  const auto found = std::find(names.begin(), names.end(), wanted);
  if (found == names.end()) {
    throw InputError(
        fmt::format("unknown {} '{}': use one of {}", what, text, fmt::join(names, ", ")));
  }
  return found - names.begin();
}

}  // namespace modcheck
