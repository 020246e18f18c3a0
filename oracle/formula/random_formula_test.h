#pragma once

#include <random>

#include "oracle/formula/terms.h"

namespace modcheck {

/// Seeded random terms over two operands, with every integer operation.
class RandomTerms {
 public:
  RandomTerms(uint64_t seed, Term a, Term b) : random_(seed), a_(a), b_(b) {}

  Term number(int depth) {
    if (depth == 0) return leaf();
    const Term x = number(depth - 1);
    const Term y = number(static_cast<int>(below(depth)));
    const bool has_sign = below(2) == 0;
    switch (below(9)) {
      case 0: return select(truth(depth - 1), x, y);
      case 1: return extend(trunc(x, x.width() / 2), x.width(), has_sign);
      case 2: return zext(truth(depth - 1), x.width());
      case 3:
        return bit_field(extend(x, 2 * x.width(), has_sign) * zext(y, 2 * x.width()), x.width(),
                         x.width());
      default: {
        const Op op = between(Op::Add, Op::TrailingZeros);
        return arity(op) == 1 ? apply(op, x) : apply(op, x, y);
      }
    }
  }

  Term truth(int depth) {
    const Term x = number(depth);
    const Term y = number(static_cast<int>(below(depth + 1)));
    switch (below(5)) {
      case 0: return with_overflow(between(Op::Add, Op::Mul), x, y, below(2) == 0).overflows;
      case 1: return apply(between(Op::And, Op::Xor), eq(x, y), ~slt(x, leaf()));
      default: return x.builder().make(between(Op::Eq, Op::SLess), 1, {x, y});
    }
  }

 private:
  uint64_t below(uint64_t limit) { return random_() % limit; }
  Op between(Op first, Op last) {
    return static_cast<Op>(static_cast<int>(first) +
                           below(static_cast<int>(last) - static_cast<int>(first) + 1));
  }

  Term leaf() {
    const BigInt power = two_to(static_cast<int>(below(a_.width())));
    const std::array<BigInt, 5> constants{below(8), -1, power, power - 1, random_()};
    const uint64_t choice = below(12);
    return choice < constants.size() ? a_.like(constants[choice]) : choice % 2 == 0 ? a_ : b_;
  }

  std::mt19937_64 random_;
  Term a_;
  Term b_;
};

}  // namespace modcheck
