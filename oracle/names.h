#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace modcheck {

/// Specialised beside each enum that users spell: `kWhat` for messages, `kNames` in enum order.
template <class Enum>
struct Names;

template <class Enum>
constexpr std::string_view name(Enum value) {
  return Names<Enum>::kNames[static_cast<size_t>(value)];
}

template <class Enum>
constexpr auto all_of() {
  std::array<Enum, Names<Enum>::kNames.size()> values{};
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

/// Ignores letter case and surrounding space. Throws InputError, listing the choices.
size_t index_of_name(std::string_view text, std::span<const char* const> names,
                     std::string_view what);

template <class Enum>
Enum parse(std::string_view text) {
  return static_cast<Enum>(index_of_name(text, Names<Enum>::kNames, Names<Enum>::kWhat));
}

}  // namespace modcheck
