#pragma once

#include "oracle/prover/linear_arithmetic.h"

namespace modcheck {

/// A formula in linear integer arithmetic. Each node is an integer that is congruent to its value
/// modulo 2^width, and is brought into range only where an operation needs that.
class IntegerEncoding {
 public:
  /// The facts include that the formula's one output is true.
  IntegerEncoding(z3::context& context, const Formula& formula);

  const z3::expr_vector& facts() const { return arithmetic_.facts(); }
  std::vector<BigInt> inputs(const z3::model& model) const;

  /// Rules out a spurious model. False if it cannot.
  bool refine(const z3::model& model) { return arithmetic_.refine(model); }
  /// A narrower problem around `model`, with exact products. It proves nothing if unsatisfiable.
  z3::expr_vector facts_near(const z3::model& model, int round) const;
  const LinearArithmetic& arithmetic() const { return arithmetic_; }
  bool multiply_exactly() { return arithmetic_.multiply_exactly(); }

 private:
  std::optional<z3::expr> encode_truth(const Node& node);
  /// What is left of a product once its constants are moved into `factor`.
  Ref without_factors(Ref ref, BigInt& factor) const;
  Integer encode(const Node& node);
  Integer encode_bitwise(const Node& node);
  Integer encode_shift(const Node& node);
  Integer encode_count(const Node& node);
  Integer opaque(const Node& node);

  Integer view(Ref ref, bool has_sign);
  /// The signedness under which both operands need the least wrapping.
  bool prefers_signed(Ref x, Ref y) const;
  z3::expr truth(Ref ref);

  const Formula& formula_;
  LinearArithmetic arithmetic_;
  std::vector<Integer> values_;
  std::map<Ref, z3::expr> truths_;
  std::map<uint32_t, z3::expr> inputs_;
};

}  // namespace modcheck
