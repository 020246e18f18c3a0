#pragma once

#include "oracle/contract.h"
#include "oracle/formula/builder.h"

namespace modcheck {

constexpr int kKindWidth = 8;

/// A contract as formulas over one pair. The judge evaluates them and the prover solves them, so
/// the two cannot disagree.
class Obligations {
 public:
  /// Makes `a` and `b` the builder's first two inputs.
  Obligations(Builder& builder, const Contract& contract);
  Obligations(const Contract& contract, Term a, Term b) : contract_(contract), a_(a), b_(b) {}

  Term a() const { return a_; }
  /// The divisor: a constant, if the contract fixes it.
  Term b() const { return b_; }

  /// Throws InputError if the assumption is malformed.
  Term assumed() const;
  Term exceptional() const;
  /// The pairs on which a target can fail.
  Term in_domain() const;
  /// The pairs of the domain that have a right value.
  Term owes_value() const;
  Term expected() const;

  /// The Kind of a result that differs from the expected one.
  Term kind_of(Term expected, Term actual) const;
  /// True where a known finding's region holds.
  Term covers(const KnownFinding& known) const;

 private:
  Term is_subnormal_flush(Term expected, Term actual) const;
  Term is_large_quotient(Term expected, Term actual) const;
  Term is_other_convention(Term expected, Term actual) const;

  const Contract& contract_;
  Term a_;
  Term b_;
};

}  // namespace modcheck
