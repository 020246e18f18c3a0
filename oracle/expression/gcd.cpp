#include "oracle/expression/gcd.h"

#include "oracle/formula/evaluator.h"
#include "oracle/formula/terms.h"

namespace modcheck {
namespace {

Term new_integer(Term beside) { return beside.builder().input(kUnbounded, true); }

/// Each prime power of the constant that divides `x` gives one factor. This form is linear.
Term gcd_with_constant(Term x, uint64_t constant) {
  Term result = x.like(1);
  for (uint64_t prime = 2; constant > 1; ++prime) {
    if (prime * prime > constant) prime = constant;
    for (uint64_t power = prime; constant % prime == 0; constant /= prime, power *= prime) {
      const Term divides = eq(apply(Op::FloorMod, x, x.like(power)), 0);
      result = select(divides, result * x.like(prime), result);
    }
  }
  return result;
}

}  // namespace

std::optional<Term> unrolled_gcd(Term x, Term y, int most_bits) {
  for (const auto& [fixed, other] : {std::pair{x, y}, {y, x}}) {
    const BigInt size = abs(fixed.constant().value_or(0));
    if (size > 0 && size <= two_to(32)) return gcd_with_constant(other, size.get_ui());
  }
  int bits = most_bits + 1;
  for (const Term operand : {x, y}) {
    const int needed = operand.builder().extract({operand}).sufficient_width();
    if (needed != kUnbounded) bits = std::min(bits, needed);
  }
  if (bits > most_bits) return std::nullopt;
  // By Lamé's theorem, each bit of the smaller operand takes fewer than 1.5 steps.
  const int steps = 3 * bits / 2 + 3;
  x = absolute(x);
  y = absolute(y);
  for (int step = 0; step < steps; ++step) {
    const Term done = eq(y, 0);
    const Term remainder = select(done, y, apply(Op::FloorMod, x, y));
    x = select(done, x, y);
    y = remainder;
  }
  return x;
}

GcdUnknowns::GcdUnknowns(Term left, Term right)
    : operands{left, right},
      value(new_integer(left)),
      factors{new_integer(left), new_integer(left)},
      formula(left.builder().extract({left, right})) {}

Term GcdUnknowns::definition() const {
  Term holds = ~negative(value) & eq(value, factors[0] * operands[0] + factors[1] * operands[1]);
  for (const Term operand : operands)
    holds =
        holds & select(eq(value, 0), eq(operand, 0), eq(apply(Op::FloorMod, operand, value), 0));
  return holds;
}

void GcdUnknowns::solve(std::vector<BigInt>& point) const {
  const std::vector<BigInt> known = evaluate(formula, point);
  point.resize(std::max<size_t>(point.size(), factors[1].node().index + 1));
  const auto place = [&](Term input) { return point[input.node().index].get_mpz_t(); };
  mpz_gcdext(place(value), place(factors[0]), place(factors[1]), known[0].get_mpz_t(),
             known[1].get_mpz_t());
}

}  // namespace modcheck
