#include <fmt/format.h>

#include "fuzz/request/options.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

constexpr auto kIntroduction = R"(# Options

On the command line an option is `--KEY VALUE`, and `flags` are the words after `--`. In a file it is
`KEY = "VALUE"`. A list may have commas or be an array, except that `flags` is always an array.
`modcheck.toml` stands for the top of the [manifest](ci.md), whose `require` and `time` are defaults
for every table.

This page is made from the table in `fuzz/request/options.cpp`, and a test keeps the two equal.

| Key | Value | Meaning | Commands | Files |
|---|---|---|---|---|
)";

std::string places_of(const Option& option, bool commands) {
  Words names;
  for (const Place place : all_of<Place>()) {
    if (option.is_in(place) && is_command(place) == commands)
      names.push_back(fmt::format("`{}`", name(place)));
  }
  return join(names, " ");
}

}  // namespace

std::string options_page() {
  std::string page = kIntroduction;
  for (const Option& option : all_options()) {
    page += fmt::format("| `{}` | {} | {} | {} | {} |\n", option.key, option.hint, option.help,
                        places_of(option, true), places_of(option, false));
  }
  return page;
}

}  // namespace modcheck
