#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace modcheck {

/// One line of user's text, and where it came from.
struct SourceLine {
  std::string text;
  std::string origin;
  int line = 1;

  /// Throws InputError that points at the byte `offset`.
  [[noreturn]] void fail(size_t offset, std::string_view message) const;
};

/// A node of an expression. Operators are calls, named by their symbol or word.
struct Expression {
  enum class Form : uint8_t { Number, Variable, Call };

  Form form = Form::Number;
  std::string name;
  std::vector<Expression> operands;
  /// Byte offsets: of the whole expression, and of its operator.
  size_t begin = 0;
  size_t end = 0;
  size_t anchor = 0;
};

/// `left == right if condition`.
struct RuleSyntax {
  Expression left;
  Expression right;
  std::optional<Expression> condition;
};

/// Python's grammar, with C's logical operators and MLIR's infix `floordiv`, `ceildiv` and `mod`.
/// Both throw InputError with a line and a column.
Expression parse_expression(const SourceLine& source);
RuleSyntax parse_rule(const SourceLine& source);

}  // namespace modcheck
