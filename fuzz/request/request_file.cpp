#include "fuzz/request/request_file.h"

#include "fuzz/request/paths.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;
using Form = Option::Form;

Words read_known(const TomlTable& table, std::string_view key) {
  const std::vector<std::string_view> parts{"kind", "where", "reason"};
  Words words;
  for (const TomlTable& known : table.tables(key, parts)) {
    for (const std::string_view part : parts) words.push_back(known.required_text(part));
    known.at("kind", [&] { parse<Kind>(known.required_text("kind")); });
  }
  return words;
}

Words read_flags(const TomlTable& table, std::string_view key) {
  Words flags = table.words(key, false);
  // A compiler would take `-DA -DB` for one macro, and build something else without a word.
  if (!table.is_array(key) && flags[0].contains(" -"))
    throw InputError(R"(give each flag as a string of its own, as in flags = ["-O2", "-DN=8"])");
  return flags;
}

Words read_words(const TomlTable& table, const Option& option) {
  switch (option.form) {
    case Form::List:
    case Form::Array: return table.words(option.key);
    case Form::Flags: return read_flags(table, option.key);
    case Form::Known: return read_known(table, option.key);
    default: return {table.required_text(option.key)};
  }
}

}  // namespace

std::vector<std::string_view> keys_of(Place place) {
  std::vector<std::string_view> keys;
  for (const Option& option : all_options()) {
    if (option.is_in(place)) keys.push_back(option.key);
  }
  return keys;
}

Settings read_settings(const TomlTable& table, Place place, Settings defaults) {
  if (place == Place::RuleTable || place == Place::ShaderTable) table.required_text("source");
  if (place != Place::ManifestTop && table.has("source") == table.has("cxx"))
    table.fail("source", "a target needs either 'source' or 'cxx'");
  const fs::path folder = table.file().parent_path();
  const auto from_file = [&](const NamedPath& path) {
    const bool is_as_typed =
        place == Place::Reproducer && path.was_stored_as_typed && fs::exists(path.text);
    return (path.may_be_header || is_as_typed) && !fs::exists(folder / path.text)
               ? path.text
               : path_from(folder, path.text);
  };
  for (const Option& option : all_options()) {
    if (!option.is_in(place) || option.set == nullptr) continue;
    table.at(option.key, [&] {
      option.set(defaults, with_paths_moved(option, read_words(table, option), from_file));
    });
  }
  return defaults;
}

std::string write_settings(const Settings& settings, Place place, const fs::path& folder) {
  const auto for_file = [&](const NamedPath& path) {
    return path.may_be_header && !fs::exists(path.text) ? path.text : path_for(folder, path.text);
  };
  std::string text;
  for (const Option& option : all_options()) {
    if (!option.is_in(place) || option.get == nullptr) continue;
    const Words words = with_paths_moved(option, option.get(settings), for_file);
    if (words.empty()) continue;
    if (option.form == Form::Known) throw std::logic_error("only users write known findings");
    text += option.form == Form::Array || option.form == Form::Flags
                ? toml_line(option.key, words)
                : toml_line(option.key, join(words, ","));
  }
  return text;
}

}  // namespace modcheck
