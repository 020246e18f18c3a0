#include "targets/routine/source_excerpts.h"

#include <fmt/format.h>

#include "oracle/files.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

constexpr size_t kLongestExcerpt = 72;

/// How tightly the operator that starts `text` binds: 3 for `*`, 2 for `+`, 1 for a shift, 0 for
/// anything looser, and -1 if it is part of an operand.
int binding(std::string_view text) {
  if (text.starts_with("<<") || text.starts_with(">>")) return 1;
  if (text.starts_with("::") || text.starts_with("->")) return -1;
  if (std::string_view("*/%").contains(text[0])) return 3;
  if (text[0] == '+' || text[0] == '-') return 2;
  return std::string_view("<>=&|^?:,;{}").find(text[0]) == std::string_view::npos ? -1 : 0;
}

/// The binding of each byte of a line. A unary sign is part of its operand.
std::vector<int> bindings(std::string_view line) {
  std::vector<int> result(line.size(), -1);
  bool expects_operand = true;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ' ' || line[i] == '\t') continue;
    const std::string_view rest = line.substr(i);
    const int level = binding(rest);
    result[i] = level >= 2 && expects_operand ? -1 : level;
    if (level == 1 || rest.starts_with("::") || rest.starts_with("->")) result[++i] = level;
    expects_operand =
        level >= 0 || line[i] == '(' || line[i] == '[' || line.substr(0, i + 1).ends_with("return");
  }
  return result;
}

int nesting_change(char c) { return c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0; }

}  // namespace

std::string expression_around(std::string_view line, int column) {
  const size_t at = column - 1;
  if (column < 1 || at >= line.size() || binding(line.substr(at)) < 1) return {};
  const std::vector<int> levels = bindings(line);
  const bool unary = levels[at] < 0;
  const int level = unary ? 4 : levels[at];
  size_t begin = at;
  for (int depth = 0; begin > 0 && !unary; --begin) {
    depth -= nesting_change(line[begin - 1]);
    const int other = levels[begin - 1];
    if (depth < 0 || (depth == 0 && other >= 0 && other < level)) break;
  }
  size_t end = at + (level == 1 ? 2 : 1);
  const bool assigns = line.substr(end).starts_with('=');
  if (assigns) ++end;
  for (int depth = 0; end < line.size(); ++end) {
    depth += nesting_change(line[end]);
    if (depth < 0 || (depth == 0 && levels[end] >= 0 && levels[end] <= (assigns ? 0 : level)))
      break;
  }
  std::string_view text = line.substr(begin, end - begin);
  constexpr std::string_view kReturn = "return ";
  if (const size_t keyword = text.rfind(kReturn); keyword != std::string_view::npos) {
    text.remove_prefix(keyword + kReturn.size());
  }
  return std::string(trim(text));
}

void SourceExcerpts::define(const std::string& file, std::string_view text) {
  files_[file] = split_lines(text);
}

std::string SourceExcerpts::describe(std::string_view what, const Location& location) {
  if (!files_.contains(location.file)) {
    std::error_code error;
    const bool readable =
        location.line > 0 && std::filesystem::is_regular_file(location.file, error);
    define(location.file, readable ? read_file(location.file) : "");
  }
  const std::vector<std::string>& lines = files_[location.file];
  if (location.line < 1 || location.line > std::ssize(lines)) return std::string(what);
  const std::string& line = lines[location.line - 1];
  std::string code = expression_around(line, location.column);
  if (code.empty()) code = trim(line.substr(0, line.find("//")));
  if (code.empty() || code.size() > kLongestExcerpt) return std::string(what);
  return fmt::format("{} in `{}`", what, code);
}

std::string display_path(const std::string& path) {
  const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
  const std::string relative = normal.lexically_relative(std::filesystem::current_path());
  return relative.empty() || relative.starts_with("..") ? normal.string() : relative;
}

}  // namespace modcheck
