#pragma once

#include <z3++.h>

#include <map>

#include "oracle/formula/formula.h"

namespace modcheck {

/// A formula in bit-vectors and IEEE floats. It is exact, except that `fmod`, `remainder`, `fma`,
/// loose results and the bits of a NaN are left open. The formula needs a sufficient width.
class BitEncoding {
 public:
  /// Open dividers may give anything, which is quick where a fault does not depend on them.
  enum class Dividers : uint8_t { Exact, Open };

  /// The facts include that the formula's one output is true.
  BitEncoding(z3::context& context, const Formula& formula, Dividers dividers = Dividers::Exact);

  const z3::expr_vector& facts() const { return facts_; }
  std::vector<BigInt> inputs(const z3::model& model) const;

 private:
  z3::expr encode(const Node& node);
  z3::expr encode_division(Op op, const z3::expr& a, const z3::expr& b) const;
  z3::expr encode_count(Op op, const z3::expr& x) const;
  z3::expr encode_float(const Node& node);
  z3::expr to_integer(const Node& node, const z3::expr& x) const;

  unsigned width_of(const Node& node) const;
  z3::expr fresh(unsigned width);
  z3::expr as_bit(const z3::expr& condition) const;
  z3::sort float_sort(Type type) const;
  z3::expr wrap(Z3_ast ast) const;

  z3::context& context_;
  int unbounded_width_;
  size_t input_count_;
  z3::expr_vector facts_;
  std::vector<z3::expr> values_;
  std::map<uint32_t, z3::expr> inputs_;
};

}  // namespace modcheck
