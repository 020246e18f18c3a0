#pragma once

#include <z3++.h>

#include <map>
#include <vector>

#include "oracle/prover/interval.h"

namespace modcheck {

/// A mathematical integer, and what is known of its size.
struct Integer {
  z3::expr term;
  Bounds bounds;

  std::optional<BigInt> constant() const {
    return bounds && bounds->low == bounds->high ? std::optional(bounds->low) : std::nullopt;
  }
};

Integer operator+(const Integer& x, const Integer& y);
Integer operator-(const Integer& x, const Integer& y);
Integer operator*(const Integer& x, const BigInt& factor);
Integer choose(const z3::expr& condition, const Integer& x, const Integer& y);

struct QuotientAndRemainder {
  Integer q;
  Integer r;
};

/// States non-linear operations in linear integer arithmetic. A result is a fresh variable with
/// facts that the true value always satisfies, so "unsatisfiable" is a proof, while a model may be
/// spurious.
class LinearArithmetic {
 public:
  struct Product {
    Integer x;
    Integer y;
    z3::expr value;
    /// Then `x` is the quotient, and `y` the divisor.
    bool of_division = false;
  };
  /// a == q*b + r and |r| < |b|, unless b is 0.
  struct Division {
    z3::expr a;
    z3::expr b;
    z3::expr q;
    z3::expr r;
  };

  explicit LinearArithmetic(z3::context& context) : context_(context), facts_(context) {}

  const z3::expr_vector& facts() const { return facts_; }
  const std::vector<Product>& products() const { return products_; }
  const std::vector<Division>& divisions() const { return divisions_; }
  /// Each value that was brought into a range, and what it was before.
  const std::vector<std::pair<z3::expr, z3::expr>>& wraps() const { return wraps_; }
  bool has_variable_shift() const { return !powers_.empty(); }
  void require(const z3::expr& fact) { facts_.push_back(fact); }

  Integer constant(const BigInt& value) const;
  Integer fresh(const char* prefix, const Bounds& bounds);

  Integer multiply(const Integer& x, const Integer& y);
  /// A zero divisor gives 0 and 0.
  QuotientAndRemainder divide(const Integer& a, const Integer& b, bool floors);
  /// Floor division by a positive constant. It is exact.
  QuotientAndRemainder split(const Integer& a, const BigInt& divisor);
  /// The member of `range` that is congruent to x modulo the range's size.
  Integer wrap_into(const Integer& x, const Interval& range);
  /// 2^amount for 0 <= amount < limit, else 0.
  Integer power_of_two(const Integer& amount, int limit);
  Integer bitwise_and(const Integer& x, const Integer& y);

  /// Adds the facts that tie products together. Call it once, after the last operation.
  void relate_products();
  /// Adds facts that rule out a spurious model. False if there are none to add.
  bool refine(const z3::model& model);
  /// Constraints that make every product exact, by holding one factor at its value in `model`.
  z3::expr pin_products(const z3::model& model, bool pin_first) const;
  /// Leaves linear arithmetic. False if there is no product.
  bool multiply_exactly();

 private:
  struct Conjunction {
    Integer x;
    Integer y;
    z3::expr value;
    int refinements = 0;
  };
  struct Power {
    Integer amount;
    z3::expr value;
    int limit = 0;
    bool refined = false;
  };
  /// Z3's numbers for two terms. The maps hold the terms too, so that the numbers stay theirs.
  using Key = std::pair<unsigned, unsigned>;
  template <class Result>
  struct Memo {
    z3::expr x;
    z3::expr y;
    Result result;
  };

  Integer opaque_product(const Integer& x, const Integer& y, bool of_division);
  QuotientAndRemainder truncating_division(const Integer& a, const Integer& b);
  QuotientAndRemainder divide_by_variable(const Integer& a, const Integer& b, bool floors);
  QuotientAndRemainder divide_by_constant(const Integer& a, const BigInt& b, bool floors);
  std::optional<Integer> mask_with_constant(const Integer& x, const BigInt& mask);
  void relate_pair(const Product& first, const Product& second);
  void relate_triple(const Product& division, const Product& second, const Product& third);
  bool refine_products(const z3::model& model);
  bool refine_conjunctions(const z3::model& model);

  z3::context& context_;
  z3::expr_vector facts_;
  int variables_ = 0;
  std::vector<Product> products_;
  std::vector<Conjunction> conjunctions_;
  std::vector<Power> powers_;
  std::vector<Division> divisions_;
  std::vector<std::pair<z3::expr, z3::expr>> wraps_;
  std::map<Key, Memo<QuotientAndRemainder>> truncations_;
  std::map<Key, Memo<QuotientAndRemainder>> splits_;
};

}  // namespace modcheck
