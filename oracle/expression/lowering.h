#pragma once

#include <map>

#include "oracle/expression/syntax.h"
#include "oracle/formula/builder.h"
#include "oracle/operation.h"
#include "oracle/site.h"

namespace modcheck {

/// A value with Python's meaning: a truth value, an unbounded integer or a double.
struct Number {
  enum class Sort : uint8_t { Truth, Integer, Real };

  Sort sort = Sort::Integer;
  Term term;
};

Number number_of(Type type, Term bits);

using Scope = std::map<std::string, Number, std::less<>>;

/// True where a condition holds. Where Python would raise an error it does not hold.
Term lower_condition(Builder& builder, const SourceLine& source, const Scope& scope);

/// The names that an expression leaves free, in order of appearance, appended without repeats.
void collect_variables(const Expression& expression, std::vector<std::string>& names);

/// Turns expressions into terms, and records where they have no value.
class Lowering {
 public:
  struct Fault {
    Term condition;
    Site site;
  };

  /// With a `machine` type, a result that it cannot hold is a fault.
  Lowering(Builder& builder, const SourceLine& source, const Scope& scope,
           std::optional<Type> machine = std::nullopt);

  /// Both throw InputError.
  Term integer(const Expression& expression);
  Term truth(const Expression& expression);

  /// In the order of evaluation.
  const std::vector<Fault>& faults() const { return faults_; }
  Term faultless() const;

 private:
  Number lower(const Expression& expression);
  Number literal(const Expression& number) const;
  Number variable(const Expression& variable) const;
  Number call(const Expression& call);
  Number lazy_call(std::string_view function, const Expression& call);
  Number integer_call(std::string_view function, const Expression& call,
                      const std::vector<Term>& operands);
  Number real_call(std::string_view function, const Expression& call,
                   const std::vector<Term>& operands);
  Term divide(Operation op, const Expression& call, Term a, Term b);
  Term power(const Expression& call, Term base, Term exponent) const;
  Term as_real(const Expression& origin, Number value) const;
  Number choose(const Expression& call, Term condition, Number x, Number y) const;
  Number lower_where(Term condition, const Expression& expression);
  void add_fault(Term condition, std::string_view what, const Expression& where);

  Builder& builder_;
  const SourceLine& source_;
  const Scope& scope_;
  std::optional<Type> machine_;
  /// True where the expression being lowered is evaluated at all.
  Term reached_;
  std::vector<Fault> faults_;
};

}  // namespace modcheck
