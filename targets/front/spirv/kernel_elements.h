#pragma once

#include <set>

#include "oracle/batch.h"
#include "targets/front/spirv/spirv_values.h"

namespace modcheck {

/// What one symbolic invocation does to the elements of its buffers. Whatever depends on the
/// invocation's number alone is evaluated for the whole dispatch, which leaves functions of one
/// pair. Members throw Unmodelled where the kernel is not elementwise.
class KernelElements {
 public:
  /// The builder has no input yet.
  KernelElements(Builder& builder, uint32_t invocations, Type type);

  Term invocation() const { return id_; }
  /// A constant in place of a term that is the same for every invocation.
  Term settled(Term term) const;

  /// Names the element that each invocation finds at this index.
  size_t element(Term index);
  Term operand(size_t element, bool is_divisor);
  void write(size_t element, Term reached, SpirvScalar value);
  SpirvScalar read_back(size_t element, SpirvScalar unwritten) const;

  /// One more than the highest index that is written.
  uint32_t extent() const;
  /// One more than the number of the last invocation that writes.
  uint32_t busy_invocations() const;
  /// The function that every element computes. Where they differ, a third input picks one.
  Formula formula(const HazardLog& hazards, Term unwritten_site) const;

 private:
  using PerInvocation = std::vector<uint64_t>;

  struct Element {
    PerInvocation indices;
    std::array<std::optional<Term>, 2> operands;
    Term written;
    SpirvScalar value;
  };

  /// Invocations that agree on every part of the code that depends on their number alone.
  struct Class {
    std::vector<uint32_t> invocations;
    /// The terms that were asked about, as they are for these invocations.
    std::vector<Term> terms;
  };

  /// Calls `visit` with each invocation that may write, and the index.
  void for_each_write(const std::function<void(uint32_t, uint64_t)>& visit) const;
  bool is_positional(Term term) const;
  PerInvocation evaluate(Term term) const;
  std::vector<Class> classes(const std::vector<Term>& terms) const;
  /// The elements whose operands a term reads.
  std::set<size_t> reads(const std::vector<Term>& terms) const;

  Builder& builder_;
  Type type_;
  Term id_;
  Column ids_{Type::U32};
  std::vector<Element> elements_;
  /// By input number, less one: the element, and whether it is the divisor.
  std::vector<std::pair<size_t, bool>> inputs_;
};

}  // namespace modcheck
