#pragma once

#include <map>

#include "oracle/site.h"

namespace modcheck {

/// The whole C-like expression whose operator is at `column` (from 1) of `line`. Empty if there is
/// no operator there.
std::string expression_around(std::string_view line, int column);

/// Quotes the user's source in the causes of sites.
class SourceExcerpts {
 public:
  /// For text that is in no file.
  void define(const std::string& file, std::string_view text);

  /// `what`, and then " in `CODE`" if the code at the location can be read.
  std::string describe(std::string_view what, const Location& location);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

/// A path as the user would write it: relative, if it lies under the current folder.
std::string display_path(const std::string& path);

}  // namespace modcheck
