// The part of Lowering that gives integer operators and functions their meaning.
#include <algorithm>

#include "oracle/expression/lowering.h"
#include "oracle/expression/vocabulary.h"
#include "oracle/formula/division.h"
#include "oracle/formula/terms.h"

namespace modcheck {

bool Lowering::is_folded(const Expression& expression) const {
  std::vector<std::string> names;
  collect_variables(expression, names);
  return !names.empty() && std::ranges::all_of(names, [&](const std::string& name) {
    return std::ranges::contains(arithmetic_.constants, name);
  });
}

void Lowering::add_overflow(Term condition, std::string_view what, const Expression& where) {
  if (is_folded(where)) {
    is_skipped_ = is_skipped_ | (reached_ & condition);
  } else {
    add_fault(condition, what, where);
  }
}

Term Lowering::in_range(Term exact, const Expression& origin) {
  if (const std::optional<Type> type = arithmetic_.machine)
    add_overflow(~fits(exact, width(*type), is_signed(*type)), "overflow", origin);
  return exact;
}

Term Lowering::wrapped(Term exact) const {
  const std::optional<Type> type = arithmetic_.machine;
  return type && !is_signed(*type) ? zext(trunc(exact, width(*type)), kUnbounded) : exact;
}

Term Lowering::as_result(Term exact, const Expression& call) {
  const std::optional<Type> type = arithmetic_.machine;
  return type && !is_signed(*type) && !is_folded(call) ? wrapped(exact) : in_range(exact, call);
}

Term Lowering::divide(Operation op, const Expression& call, Term a, Term b) {
  add_fault(eq(b, 0), "division by zero", call);
  const std::optional<Type> type = arithmetic_.machine;
  if (op == Operation::TruncMod && type && is_signed(*type)) {
    add_overflow(eq(a, -two_to(width(*type) - 1)) & eq(b, -1), "overflow of the quotient", call);
  }
  const Term value = integer_division(op, true, a, b);
  return is_remainder(op) || (type && !is_signed(*type)) ? value : in_range(value, call);
}

Term Lowering::power(const Expression& call, Term base, Term exponent) const {
  const std::optional<BigInt> count = exponent.constant();
  const std::optional<BigInt> value = base.constant();
  const size_t bits = value ? std::max<size_t>(mpz_sizeinbase(value->get_mpz_t(), 2), 2) - 1 : 64;
  if (!count || *count < 0 || *count * bits > kMaxBits) {
    source_.fail(call.anchor,
                 "a shift or power needs a small, constant amount that is not negative");
  }
  Term result = base.like(1);
  for (int i = 0; i < *count; ++i) result = result * base;
  return result;
}

Term Lowering::shift_factor(const Expression& call, Term amount) {
  if (!arithmetic_.machine) return power(call, amount.like(2), amount);
  const int bits = width(*arithmetic_.machine);
  add_overflow(negative(amount), "a negative shift", call);
  add_overflow(~slt(amount, amount.like(bits)), "a shift by the width or more", call);
  return zext(apply(Op::Shl, builder_.constant(bits, 1), trunc(amount, bits)), kUnbounded);
}

Term Lowering::gcd(const Expression& call, Term x, Term y) {
  constexpr int kMostBitsForZ3 = 9;
  const bool may_add_inputs = arithmetic_.gcds != nullptr && !(x.constant() && y.constant());
  if (const auto value = unrolled_gcd(x, y, may_add_inputs ? kMostBitsForZ3 : kMaxBits))
    return *value;
  if (!may_add_inputs) source_.fail(call.anchor, "the operands of gcd are too large");
  std::vector<GcdUnknowns>& all = *arithmetic_.gcds;
  const auto same = std::ranges::find_if(all, [&](const GcdUnknowns& earlier) {
    return std::ranges::is_permutation(earlier.operands, std::array{x, y});
  });
  return (same == all.end() ? all.emplace_back(x, y) : *same).value;
}

std::optional<Term> Lowering::borrowed_call(std::string_view function, const Expression& call,
                                            const std::vector<Term>& operands) {
  const Term x = operands.front();
  const Term y = operands[std::min<size_t>(1, operands.size() - 1)];
  if (function.starts_with("affine ")) {
    add_fault(negative(y), "negative divisor", call);
    return divide(parse<Operation>(function.substr(function.find(' '))), call, x, y);
  }
  if (function == "inductor mod" || function == "modularindexing") {
    // Inductor prints these with `%`, which truncates in C++ and Triton, and floors in Python.
    for (const Term operand : operands) add_fault(negative(operand), "a negative operand", call);
    const Term base = operands.size() == 2 ? x : divide(Operation::FloorDiv, call, x, y);
    return divide(Operation::FloorMod, call, base, operands.back());
  }
  if (function == "tvm floormod") {
    // TVM corrects C's remainder, and so has no value where that has none.
    divide(Operation::TruncMod, call, x, y);
    return integer_division(Operation::FloorMod, true, x, y);
  }
  if (function == "biased ceildiv")
    return divide(Operation::FloorDiv, call, as_result(x + y - x.like(1), call), y);
  if (function == "int32" || function == "int64") {
    if (!x.constant()) source_.fail(call.anchor, "only a constant can be given a type");
    add_fault(~fits(x, function == "int32" ? 32 : 64, true), "overflow", call);
    return x;
  }
  return std::nullopt;
}

Term Lowering::integer_call(std::string_view function, const Expression& call,
                            const std::vector<Term>& operands) {
  if (const std::optional<Term> value = borrowed_call(function, call, operands)) return *value;
  const Term x = operands.front();
  const Term y = operands.back();
  if (const auto op = operation_named(function)) return divide(*op, call, x, y);
  if (function == "+") return as_result(x + y, call);
  if (function == "-") return as_result(x - y, call);
  if (function == "*") return as_result(x * y, call);
  if (function == "&") return x & y;
  if (function == "|") return x | y;
  if (function == "^") return x ^ y;
  if (function == "~") return wrapped(~x);
  if (function == "negate") return in_range(wrapped(-x), call);
  if (function == "abs") return in_range(absolute(x), call);
  if (function == "**") return as_result(power(call, x, y), call);
  if (function == "<<") return as_result(x * shift_factor(call, y), call);
  if (function == ">>") return apply(Op::FloorDiv, x, shift_factor(call, y));
  Term result = x;
  for (const Term operand : std::span(operands).subspan(1)) {
    result = function == "gcd"   ? gcd(call, result, operand)
             : function == "min" ? minimum(result, operand, true)
                                 : maximum(result, operand, true);
  }
  return function == "gcd" ? in_range(result, call) : result;
}

}  // namespace modcheck
