#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "oracle/errors.h"

namespace modcheck {

/// Throws InputError with a line and a column.
toml::table parse_toml(const std::filesystem::path& file);

/// Reads one table of a user's file. Every member throws InputError, naming the file and the line.
class TomlTable {
 public:
  /// Any key that is not one of `keys` is an error.
  TomlTable(const toml::table& table, std::filesystem::path file,
            const std::vector<std::string_view>& keys);

  const std::filesystem::path& file() const { return file_; }
  bool has(std::string_view key) const { return table_.contains(key); }

  bool is_array(std::string_view key) const { return table_[key].is_array(); }

  /// A string or a number, as text.
  std::optional<std::string> text(std::string_view key) const;
  std::string required_text(std::string_view key) const;
  /// An array, or one value. With `commas`, a string may hold several, as on the command line.
  std::vector<std::string> words(std::string_view key, bool commas = true) const;

  TomlTable table(std::string_view key, const std::vector<std::string_view>& keys) const;
  std::vector<TomlTable> tables(std::string_view key,
                                const std::vector<std::string_view>& keys) const;

  /// Runs `use` if the key is there, and places any error of its at the key.
  template <class Use>
  void at(std::string_view key, Use use) const {
    try {
      if (has(key)) use();
    } catch (const InputError& error) {
      if (std::string_view(error.what()).starts_with(file_.string())) throw;
      fail(key, error.what());
    }
  }

  [[noreturn]] void fail(std::string_view key, std::string_view message) const;

 private:
  std::string text_of(std::string_view key, const toml::node& node) const;

  const toml::table& table_;
  std::filesystem::path file_;
};

/// A line `key = "value"`.
std::string toml_line(std::string_view key, std::string_view value);
std::string toml_line(std::string_view key, const std::vector<std::string>& values);

}  // namespace modcheck
