#pragma once

#include <map>

#include "fuzz/request/options.h"

namespace modcheck {

/// The command line as typed.
struct Arguments {
  Place command = Place::Check;
  Words operands;
  /// By an option's key, the words of those that were given. A switch has none.
  std::map<std::string_view, Words> options;
  /// The words after `--`.
  Words trailing;

  bool has(std::string_view key) const { return options.contains(key); }
  Words words(std::string_view key) const { return has(key) ? options.at(key) : Words{}; }
  /// Empty if it was not given.
  std::string text(std::string_view key) const { return has(key) ? options.at(key).at(0) : ""; }
};

}  // namespace modcheck
