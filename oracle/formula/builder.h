#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "oracle/formula/formula.h"

namespace modcheck {

class Builder;

/// A node under construction. `terms.h` and `float_terms.h` hold the operations on it.
class Term {
 public:
  Term() = default;
  Term(Builder* builder, Ref ref) : builder_(builder), ref_(ref) {}

  Builder& builder() const { return *builder_; }
  Ref ref() const { return ref_; }
  Node node() const;
  int width() const { return node().width; }
  Term operand(int i) const { return {builder_, node().args[i]}; }
  std::optional<BigInt> constant() const;
  /// True if this is the constant `value`, wrapped to the term's width.
  bool is(int value) const;
  /// A constant of the same width.
  Term like(const BigInt& value) const;

  /// The same node. For equal values, see `eq`.
  bool operator==(const Term&) const = default;

 private:
  Builder* builder_ = nullptr;
  Ref ref_ = 0;
};

/// These terms and all that they are made of, in the order in which they were made.
std::vector<Term> parts_of(const std::vector<Term>& terms);

/// Builds a formula, sharing equal nodes and folding constants.
class Builder {
 public:
  Builder() = default;
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  /// A new input, numbered after the earlier ones.
  Term input(int width, bool has_sign = false);
  Term input(Type type) { return input(width(type), is_signed(type)); }
  Term constant(int width, const BigInt& value);
  Term boolean(bool value) { return constant(1, value ? 1 : 0); }
  Term make(Op op, int width, const std::vector<Term>& operands, Type from = Type::U64,
            Type to = Type::U64);

  /// Copies a formula in and returns its outputs. Inputs past those given become new inputs.
  /// `replace`, if given, may swap each copied operation for another term.
  std::vector<Term> import(const Formula& formula, std::vector<Term> inputs,
                           const std::function<Term(Term)>& replace = {});

  /// The part that these outputs depend on.
  Formula extract(const std::vector<Term>& outputs) const;

  size_t size() const { return formula_.nodes.size(); }
  uint32_t input_count() const { return input_count_; }

 private:
  friend class Term;

  Term add(Node node);
  Term intern(const Node& node);
  std::optional<Term> fold(const Node& node);
  std::optional<Term> simplify(const Node& node);

  Formula formula_;
  std::map<Node, Ref> known_nodes_;
  std::map<BigInt, uint32_t> known_constants_;
  uint32_t input_count_ = 0;
};

}  // namespace modcheck
