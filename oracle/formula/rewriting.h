#pragma once

#include <map>
#include <optional>
#include <vector>

#include "oracle/formula/builder.h"

// Ways to take terms apart and to put them together again.

namespace modcheck {

using Replacements = std::map<Ref, Term>;

/// The terms with each of these nodes replaced, and simplified again.
std::vector<Term> substitute(const std::vector<Term>& terms, const Replacements& replacements);
Term substitute(Term term, const Replacements& replacements);

/// The inputs that these terms read.
std::vector<Term> inputs_of(const std::vector<Term>& terms);

/// The conditions that a condition joins with `and`, oldest first. None for true.
std::vector<Term> conjuncts_of(Term condition);
Term conjunction(Builder& builder, const std::vector<Term>& conditions);

/// The same condition without the parts that make no difference, as far as a truth table shows.
Term without_idle_parts(Term condition);

/// A term as a sum of multiples of other terms, modulo 2 to its width.
struct LinearForm {
  explicit LinearForm(Term term);

  /// Equal forms give the same node.
  Term term() const;
  /// Empty unless this divides every coefficient and the constant.
  std::optional<LinearForm> divided_by(const BigInt& divisor) const;

  Builder* builder;
  int width;
  /// They read as signed, and none is 0.
  std::map<Ref, BigInt> coefficients;
  BigInt constant;
};

}  // namespace modcheck
