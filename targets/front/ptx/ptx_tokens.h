#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace modcheck {

struct PtxToken {
  /// A directive is any word after a dot, so `ld.global` is a name and a directive.
  enum class Kind : uint8_t { Name, Directive, Number, String, Punctuation, End };

  Kind kind = Kind::End;
  std::string_view text;
  int line = 1;
  int column = 1;
};

/// Reads PTX a token at a time. Every failure is an InputError that names the file and the line.
class PtxTokens {
 public:
  /// `text` must outlive the tokens.
  PtxTokens(std::string path, std::string_view text);

  const PtxToken& peek() const { return next_; }
  bool at(PtxToken::Kind kind) const { return next_.kind == kind; }
  bool at(std::string_view text) const { return next_.text == text; }
  PtxToken take();
  /// Takes the next token if it is `text`.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// Gives a directive without its dot, and a string without its quotes.
  std::string expect(PtxToken::Kind kind, std::string_view what);
  uint64_t expect_integer(std::string_view what);

  [[noreturn]] void fail_expecting(std::string_view what) const;
  [[noreturn]] void fail(std::string_view message) const;

 private:
  void skip_blanks();
  void advance(size_t count);
  void scan();
  size_t word_length() const;
  size_t number_length() const;
  size_t string_length() const;

  std::string path_;
  std::string_view rest_;
  int line_ = 1;
  int column_ = 1;
  PtxToken next_;
};

/// The value of a decimal, hexadecimal, octal or binary literal.
std::optional<uint64_t> ptx_integer(std::string_view text);

}  // namespace modcheck
