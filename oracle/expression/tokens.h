#pragma once

#include <cstdint>

#include "oracle/expression/syntax.h"

namespace modcheck {

struct Token {
  enum class Form : uint8_t { Number, Word, Symbol, End };

  Form form = Form::End;
  std::string_view text;
  size_t offset = 0;
};

/// The tokens of a line, up to any `#` comment, and then an End. They point into `source`.
std::vector<Token> tokenize(const SourceLine& source);

}  // namespace modcheck
