#include "targets/front/ptx/ptx_tokens.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "oracle/errors.h"

namespace modcheck {

namespace {

bool is_in_ptx_word(char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; }

}  // namespace

PtxTokens::PtxTokens(std::string path, std::string_view text)
    : path_(std::move(path)), rest_(text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
  // A compiler's library gives PTX as a C string, which is often saved with its end.
  while (rest_.ends_with('\0')) rest_.remove_suffix(1);
  scan();
}

PtxToken PtxTokens::take() {
  if (at(PtxToken::Kind::End)) fail("the text ends too soon: a `;` or a `}` is missing");
  const PtxToken token = next_;
  scan();
  return token;
}

bool PtxTokens::accept(std::string_view text) {
  if (!at(text)) return false;
  scan();
  return true;
}

void PtxTokens::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(fmt::format("`{}`", text));
}

std::string PtxTokens::expect(PtxToken::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  const std::string_view text = take().text;
  if (kind == PtxToken::Kind::String) return std::string(text.substr(1, text.size() - 2));
  return std::string(text.substr(kind == PtxToken::Kind::Directive ? 1 : 0));
}

uint64_t PtxTokens::expect_integer(std::string_view what) {
  const std::optional<uint64_t> value = ptx_integer(next_.text);
  if (!value) fail_expecting(what);
  scan();
  return *value;
}

void PtxTokens::fail_expecting(std::string_view what) const {
  constexpr size_t kLongestShown = 40;
  fail(at(PtxToken::Kind::End)
           ? fmt::format("expected {}, but the text ends", what)
           : fmt::format("expected {} before `{}`", what, next_.text.substr(0, kLongestShown)));
}

void PtxTokens::fail(std::string_view message) const {
  throw InputError(fmt::format("{}:{}:{}: {}. Correct the PTX, or write it anew with `nvcc -ptx`",
                               path_, next_.line, next_.column, message));
}

void PtxTokens::advance(size_t count) {
  for (const char c : rest_.substr(0, count)) {
    line_ += c == '\n' ? 1 : 0;
    column_ = c == '\n' ? 1 : column_ + 1;
  }
  rest_.remove_prefix(std::min(count, rest_.size()));
}

void PtxTokens::skip_blanks() {
  while (!rest_.empty()) {
    if (llvm::isSpace(rest_[0])) {
      advance(1);
    } else if (rest_.starts_with("//")) {
      advance(rest_.find('\n'));
    } else if (rest_.starts_with("/*")) {
      const size_t end = rest_.find("*/", 2);
      next_ = {.line = line_, .column = column_};
      if (end == std::string_view::npos) fail("this comment has no `*/`");
      advance(end + 2);
    } else {
      return;
    }
  }
}

size_t PtxTokens::word_length() const {
  size_t length = 1;
  while (length < rest_.size()) {
    // As in `.L1::evict_last`.
    const bool is_qualified = rest_[0] == '.' && rest_.substr(length).starts_with("::");
    if (!is_qualified && !is_in_ptx_word(rest_[length])) break;
    length += is_qualified ? 2 : 1;
  }
  return length;
}

size_t PtxTokens::number_length() const {
  const bool is_decimal =
      rest_.size() < 2 || rest_[0] != '0' || !std::string_view("xXfFdD").contains(rest_[1]);
  size_t length = 1;
  for (; length < rest_.size(); ++length) {
    const char c = rest_[length];
    const bool is_exponents_sign =
        is_decimal && (c == '+' || c == '-') && llvm::toLower(rest_[length - 1]) == 'e';
    if (!llvm::isAlnum(c) && c != '.' && !is_exponents_sign) break;
  }
  return length;
}

size_t PtxTokens::string_length() const {
  for (size_t i = 1; i < rest_.size() && rest_[i] != '\n'; i += rest_[i] == '\\' ? 2 : 1) {
    if (rest_[i] == '"') return i + 1;
  }
  fail("this string has no closing quote");
}

void PtxTokens::scan() {
  using Kind = PtxToken::Kind;
  const size_t size_before = rest_.size();
  const bool was_word = at(Kind::Name) || at(Kind::Directive);
  skip_blanks();
  next_ = {.line = line_, .column = column_};
  if (rest_.empty()) return;
  const char first = rest_[0];
  // `.5` is a number, but the end of `tex.2d` is not.
  const bool is_fraction = first == '.' && rest_.size() > 1 && llvm::isDigit(rest_[1]) &&
                           !(was_word && rest_.size() == size_before);
  size_t length = 1;
  if (llvm::isDigit(first) || is_fraction) {
    next_.kind = Kind::Number;
    length = number_length();
  } else if (first == '.' || first == '%' || is_in_ptx_word(first)) {
    next_.kind = first == '.' ? Kind::Directive : Kind::Name;
    length = word_length();
  } else if (first == '"') {
    next_.kind = Kind::String;
    length = string_length();
  } else if (std::string_view(",;:{}[]()<>@!|+-*/~&^=?").contains(first)) {
    next_.kind = Kind::Punctuation;
  } else {
    fail(first == '#' ? "this line is for the preprocessor, so run `cpp -P` first"
                      : fmt::format("PTX has no character {:?}", first));
  }
  next_.text = rest_.substr(0, length);
  advance(length);
}

std::optional<uint64_t> ptx_integer(std::string_view text) {
  llvm::StringRef digits = text;
  digits.consume_back("U");
  uint64_t value = 0;
  return digits.getAsInteger(0, value) ? std::nullopt : std::optional(value);
}

}  // namespace modcheck
