#include "oracle/expression/lowering.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "oracle/expression/vocabulary.h"
#include "oracle/formula/division.h"
#include "oracle/formula/float_terms.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

using Sort = Number::Sort;

Number truth_of(Term term) { return {Sort::Truth, term}; }
Number integer_of(Term term) { return {Sort::Integer, term}; }
Number real_of(Term term) { return {Sort::Real, term}; }

Term as_truth(Number value) {
  if (value.sort == Sort::Real) return ~Floats(Type::F64).is_zero(value.term);
  return ~eq(value.term, 0);
}

Term as_integer(Number value) {
  return value.sort == Sort::Truth ? zext(value.term, kUnbounded) : value.term;
}

std::optional<Term> comparison(std::string_view function, Term below, Term same, Term above) {
  if (function == "==") return same;
  if (function == "!=") return ~same;
  if (function == "<") return below;
  if (function == ">") return above;
  if (function == "<=") return below | same;
  if (function == ">=") return above | same;
  return std::nullopt;
}

/// A constant such as 1e9, as the integer that it equals.
std::optional<Term> whole_constant(Term real) {
  const std::optional<BigInt> bits = real.constant();
  if (!bits) return std::nullopt;
  const double value = to_double(Type::F64, bits->get_ui());
  if (!std::isfinite(value) || value != std::trunc(value)) return std::nullopt;
  return real.builder().constant(kUnbounded, value);
}

}  // namespace

Number number_of(Type type, Term bits) {
  return is_float(type) ? real_of(Floats(type).convert(bits, Type::F64))
                        : integer_of(extend(bits, kUnbounded, is_signed(type)));
}

Term lower_condition(Builder& builder, const SourceLine& source, const Scope& scope) {
  return Lowering(builder, source, scope).admits(parse_expression(source));
}

Term lower_region(Builder& builder, const SourceLine& source, const Scope& scope) {
  Lowering lowering(builder, source, scope);
  const Term holds = lowering.truth(parse_expression(source));
  return holds & lowering.faultless();
}

void collect_variables(const Expression& expression, std::vector<std::string>& names) {
  if (expression.form == Expression::Form::Variable && !named_integer(expression.name) &&
      std::ranges::find(names, expression.name) == names.end()) {
    names.push_back(expression.name);
  }
  for (const Expression& operand : expression.operands) collect_variables(operand, names);
}

Lowering::Lowering(Builder& builder, const SourceLine& source, const Scope& scope,
                   Arithmetic arithmetic)
    : builder_(builder),
      source_(source),
      scope_(scope),
      arithmetic_(std::move(arithmetic)),
      reached_(builder.boolean(true)),
      is_skipped_(builder.boolean(false)) {}

Term Lowering::integer(const Expression& expression) {
  const Number value = lower(expression);
  if (value.sort == Sort::Real) source_.fail(expression.anchor, "expected an integer, not a float");
  return as_integer(value);
}

Term Lowering::truth(const Expression& expression) { return as_truth(lower(expression)); }

Term Lowering::admits(const Expression& condition) {
  if (condition.form == Expression::Form::Call) {
    const std::string function = function_name(source_, condition);
    if (function == "and" || function == "&&") {
      const Term first = admits(condition.operands[0]);
      return first & admits(condition.operands[1]);
    }
  }
  Lowering part(builder_, source_, scope_, arithmetic_);
  const Term holds = part.truth(condition);
  return holds | ~part.faultless();
}

Term Lowering::faultless() const {
  Term clean = builder_.boolean(true);
  for (const Fault& fault : faults_) clean = clean & ~fault.condition;
  return clean;
}

void Lowering::add_fault(Term condition, std::string_view what, const Expression& where) {
  if (condition.is(0)) return;
  const std::string_view text(&source_.text[where.begin], where.end - where.begin);
  faults_.push_back(
      {reached_ & condition,
       {.cause = fmt::format("{} in `{}`", what, text),
        .location = {source_.origin, source_.line, static_cast<int>(where.anchor) + 1}}});
}

Number Lowering::lower(const Expression& expression) {
  if (expression.form == Expression::Form::Call) return call(expression);
  const Number value =
      expression.form == Expression::Form::Number ? literal(expression) : variable(expression);
  if (value.sort == Sort::Integer && value.term.constant()) in_range(value.term, expression);
  return value;
}

Number Lowering::lower_where(Term condition, const Expression& expression) {
  const Term outer = std::exchange(reached_, reached_ & condition);
  const Number value = lower(expression);
  reached_ = outer;
  return value;
}

Number Lowering::literal(const Expression& number) const {
  static const std::regex kInteger("(?:0x([0-9a-f]+)|([0-9]+))([iu](?:8|16|32|64)|u?l{0,2})");
  if (number.name.size() > kMaxBits / 3) source_.fail(number.anchor, "this number is too long");
  const std::string text = replace_all(lower_case(number.name), "_", "");
  if (std::smatch match; std::regex_match(text, match, kInteger)) {
    if (match.str(3).starts_with('u') && arithmetic_.machine && is_signed(*arithmetic_.machine)) {
      source_.fail(number.anchor,
                   "an unsigned number makes its operation unsigned: drop the suffix, or give an "
                   "unsigned --type");
    }
    const BigInt value = match[1].matched ? BigInt(match.str(1), 16) : BigInt(match.str(2), 10);
    return integer_of(builder_.constant(kUnbounded, value));
  }
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end != '\0') source_.fail(number.anchor, fmt::format("'{}' is not a number", number.name));
  return real_of(Floats(Type::F64).constant(builder_, value));
}

Number Lowering::variable(const Expression& variable) const {
  if (const auto found = scope_.find(variable.name); found != scope_.end()) return found->second;
  if (const auto value = named_integer(variable.name)) {
    return integer_of(builder_.constant(kUnbounded, *value));
  }
  if (const auto value = named_real(variable.name)) {
    return real_of(Floats(Type::F64).constant(builder_, *value));
  }
  std::vector<std::string> names;
  for (const auto& entry : scope_) names.push_back(entry.first);
  source_.fail(variable.anchor, fmt::format("unknown name '{}': the names here are {}",
                                            variable.name, fmt::join(names, ", ")));
}

Term Lowering::as_real(const Expression& origin, Number value) const {
  if (value.sort == Sort::Real) return value.term;
  const std::optional<BigInt> constant = as_integer(value).constant();
  if (!constant) {
    source_.fail(origin.anchor,
                 "integers do not mix with fractions: use whole numbers, and // "
                 "or truncdiv() to divide");
  }
  return Floats(Type::F64).constant(builder_, std::strtod(constant->get_str().c_str(), nullptr));
}

Number Lowering::choose(const Expression& call, Term condition, Number x, Number y) const {
  if (x.sort == y.sort) return {x.sort, select(condition, x.term, y.term)};
  if (x.sort == Sort::Real || y.sort == Sort::Real) {
    return real_of(select(condition, as_real(call, x), as_real(call, y)));
  }
  return integer_of(select(condition, as_integer(x), as_integer(y)));
}

Number Lowering::lazy_call(std::string_view function, const Expression& call) {
  const Number first = lower(call.operands[0]);
  const Term holds = as_truth(first);
  if (function == "not") return truth_of(~holds);
  if (function == "and") return choose(call, holds, lower_where(holds, call.operands[1]), first);
  if (function == "or") return choose(call, holds, first, lower_where(~holds, call.operands[1]));
  // As calls they are TVM's or SymPy's, whose generated code may evaluate both operands.
  const Term both = builder_.boolean(call.name != function);
  if (function == "&&")
    return truth_of(holds & as_truth(lower_where(holds | both, call.operands[1])));
  if (function == "||")
    return truth_of(holds | as_truth(lower_where(~holds | both, call.operands[1])));
  // `select` evaluates both arms, as the instruction does.
  const Term eager = builder_.boolean(function == "select");
  const Number x = lower_where(holds | eager, call.operands[1]);
  return choose(call, holds, x, lower_where(~holds | eager, call.operands[2]));
}

Number Lowering::call(const Expression& call) {
  const std::string function = function_name(source_, call);
  if (function == "not" || function == "and" || function == "or" || function == "&&" ||
      function == "||" || function == "select" || function == "if_then_else") {
    return lazy_call(function, call);
  }
  if (function == "negate" && call.operands[0].form == Expression::Form::Number) {
    // -2147483648 fits a machine type although its digits do not.
    const Number size = literal(call.operands[0]);
    if (size.sort == Sort::Integer) return integer_of(integer_call(function, call, {size.term}));
  }
  std::vector<Number> values;
  values.reserve(call.operands.size());
  for (const Expression& operand : call.operands) values.push_back(lower(operand));

  const auto is_real = [](const Number& x) { return x.sort == Sort::Real; };
  const bool has_integer_variable = std::ranges::any_of(
      values, [&](const Number& x) { return !is_real(x) && !x.term.constant(); });
  if (has_integer_variable) {
    if (call.name == "math.fmod" || call.name == "math.pow" || call.name == "math.fabs") {
      source_.fail(call.anchor, call.name + " rounds integers to floats: use truncmod, ** or abs");
    }
    for (Number& value : values) {
      const auto whole = is_real(value) ? whole_constant(value.term) : std::nullopt;
      if (whole) value = integer_of(in_range(*whole, call));
    }
  }
  const bool real = function == "/" || std::ranges::any_of(values, is_real);
  std::vector<Term> operands;
  operands.reserve(values.size());
  for (const Number& value : values) {
    operands.push_back(real ? as_real(call, value) : as_integer(value));
  }
  if (real) return real_call(function, call, operands);
  const Term x = operands.front();
  const Term y = operands.back();
  if (const auto holds = comparison(function, slt(x, y), eq(x, y), slt(y, x)))
    return truth_of(*holds);
  if (function.starts_with("is")) return truth_of(builder_.boolean(function == "isfinite"));
  return integer_of(integer_call(function, call, operands));
}

Number Lowering::real_call(std::string_view function, const Expression& call,
                           const std::vector<Term>& operands) {
  const Floats f64(Type::F64);
  const Term x = operands.front();
  const Term y = operands.back();
  if (const auto holds = comparison(function, f64.less(x, y), f64.equal(x, y), f64.less(y, x))) {
    return truth_of(*holds);
  }
  if (function == "isnan") return truth_of(f64.is_nan(x));
  if (function == "isinf") return truth_of(f64.is_infinite(x));
  if (function == "isfinite") return truth_of(f64.is_finite(x));
  if (function == "negate") return real_of(f64.negate(x));
  if (function == "abs") return real_of(f64.abs(x));
  if (function == "+") return real_of(f64.add(x, y));
  if (function == "-") return real_of(f64.sub(x, y));
  if (function == "*") return real_of(f64.mul(x, y));
  if (function == "min" || function == "max") {
    Term result = x;
    for (const Term next : operands) {
      result =
          select(function == "min" ? f64.less(next, result) : f64.less(result, next), next, result);
    }
    return real_of(result);
  }
  const std::optional<Operation> op = operation_named(function);
  if (function != "/" && !(op && exists_at(*op, Type::F64))) {
    source_.fail(call.anchor, "this needs integers, not floats");
  }
  add_fault(f64.is_zero(y), "division by zero", call);
  return real_of(op ? right_value(*op, Type::F64, x, y) : f64.div(x, y));
}

}  // namespace modcheck
