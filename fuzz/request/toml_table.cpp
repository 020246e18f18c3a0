#include "fuzz/request/toml_table.h"

#include <fmt/format.h>

#include <boost/algorithm/string/split.hpp>
#include <numeric>
#include <sstream>

#include "oracle/files.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + size_t{c != to[j - 1]}}));
    }
  }
  return row.back();
}

std::string quoted(std::string_view text) {
  const toml::value<std::string> value{std::string(text)};
  std::ostringstream stream;
  stream << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return stream.str();
}

}  // namespace

toml::table parse_toml(const std::filesystem::path& file) {
  try {
    return toml::parse(read_file(file));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}:{}: {}", file.string(), error.source().begin.line,
                                 error.source().begin.column, error.description()));
  }
}

TomlTable::TomlTable(const toml::table& table, std::filesystem::path file,
                     const std::vector<std::string_view>& keys)
    : table_(table), file_(std::move(file)) {
  for (const auto& entry : table) {
    const std::string_view key = entry.first.str();
    if (std::ranges::contains(keys, key)) continue;
    const auto distance = [lower = lower_case(key)](std::string_view known) {
      return lower.starts_with(known) ? 1 : edit_distance(lower, known);
    };
    const std::string_view nearest = std::ranges::min(keys, {}, distance);
    fail(key,
         distance(nearest) <= 2
             ? fmt::format("unknown key '{}': did you mean '{}'?", key, nearest)
             : fmt::format("unknown key '{}': the keys here are {}", key, fmt::join(keys, ", ")));
  }
}

void TomlTable::fail(std::string_view key, std::string_view message) const {
  const toml::node* node = table_.get(key);
  throw InputError(fmt::format("{}:{}: {}", file_.string(),
                               (node != nullptr ? *node : table_).source().begin.line, message));
}

std::string TomlTable::text_of(std::string_view key, const toml::node& node) const {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::to_string(node.as_floating_point()->get());
  fail(key, fmt::format("'{}' must be a string or a number", key));
}

std::optional<std::string> TomlTable::text(std::string_view key) const {
  return has(key) ? std::optional(text_of(key, *table_.get(key))) : std::nullopt;
}

std::string TomlTable::required_text(std::string_view key) const {
  if (!has(key)) fail(key, fmt::format("this table needs the key '{}'", key));
  return text_of(key, *table_.get(key));
}

std::vector<std::string> TomlTable::words(std::string_view key, bool commas) const {
  std::vector<std::string> words;
  if (const toml::array* array = table_[key].as_array()) {
    for (const toml::node& node : *array) words.push_back(text_of(key, node));
  } else if (const std::optional<std::string> all = text(key)) {
    boost::split(words, *all, [commas](char c) { return commas && c == ','; });
  }
  return words;
}

TomlTable TomlTable::table(std::string_view key, const std::vector<std::string_view>& keys) const {
  const toml::table* inner = table_[key].as_table();
  if (inner == nullptr) fail(key, fmt::format("a [{}] table is needed", key));
  return {*inner, file_, keys};
}

std::vector<TomlTable> TomlTable::tables(std::string_view key,
                                         const std::vector<std::string_view>& keys) const {
  std::vector<TomlTable> result;
  if (!has(key)) return result;
  const toml::array* array = table_[key].as_array();
  if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
    fail(key, fmt::format("'{0}' is a list of tables: start each with [[{0}]]", key));
  }
  for (const toml::node& node : *array) result.emplace_back(*node.as_table(), file_, keys);
  return result;
}

std::string toml_line(std::string_view key, std::string_view value) {
  return fmt::format("{} = {}\n", key, quoted(value));
}

std::string toml_line(std::string_view key, const std::vector<std::string>& values) {
  std::vector<std::string> items;
  std::ranges::transform(values, std::back_inserter(items), quoted);
  return fmt::format("{} = [{}]\n", key, fmt::join(items, ", "));
}

}  // namespace modcheck
