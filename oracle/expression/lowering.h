#pragma once

#include <map>

#include "oracle/expression/gcd.h"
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

/// The inputs that an assumption admits. See `Lowering::admits`.
Term lower_condition(Builder& builder, const SourceLine& source, const Scope& scope);

/// The inputs where an expression has a value, and is true. This is the reading for a region that
/// excuses a failure.
Term lower_region(Builder& builder, const SourceLine& source, const Scope& scope);

/// The names that an expression leaves free, in order of appearance, appended without repeats.
void collect_variables(const Expression& expression, std::vector<std::string>& names);

/// How integers are computed.
struct Arithmetic {
  /// Empty for exact integers. At a signed type overflow is a fault, and at an unsigned one it
  /// wraps.
  std::optional<Type> machine;
  /// The variables that the compiler knows. It folds a term that has only these.
  std::vector<std::string> constants;
  /// If set, a wide gcd becomes new inputs, which are listed here.
  std::vector<GcdUnknowns>* gcds = nullptr;
};

/// Turns expressions into terms, and records where they have no value.
class Lowering {
 public:
  struct Fault {
    Term condition;
    Site site;
  };

  Lowering(Builder& builder, const SourceLine& source, const Scope& scope,
           Arithmetic arithmetic = {});

  /// These three throw InputError.
  Term integer(const Expression& expression);
  Term truth(const Expression& expression);
  /// False only where the condition, or a part of it that `and` joins, has a value and is false.
  /// An input is not excluded because the condition divides by zero there.
  Term admits(const Expression& condition);

  /// In the order of evaluation.
  const std::vector<Fault>& faults() const { return faults_; }
  Term faultless() const;
  /// True where a term that the compiler folds does not fit, so that it leaves the code as it is.
  Term is_skipped() const { return is_skipped_; }

 private:
  /// Bounds literals, shifts and powers, so that a short line cannot ask for a huge number.
  static constexpr int kMaxBits = 1024;

  Number lower(const Expression& expression);
  Number literal(const Expression& number) const;
  Number variable(const Expression& variable) const;
  Number call(const Expression& call);
  Number lazy_call(std::string_view function, const Expression& call);
  Number real_call(std::string_view function, const Expression& call,
                   const std::vector<Term>& operands);
  Term as_real(const Expression& origin, Number value) const;
  Number choose(const Expression& call, Term condition, Number x, Number y) const;
  Number lower_where(Term condition, const Expression& expression);
  void add_fault(Term condition, std::string_view what, const Expression& where);

  // In integer_calls.cpp. Each value lies in the machine type's range, wherever there is no fault.
  Term integer_call(std::string_view function, const Expression& call,
                    const std::vector<Term>& operands);
  /// A function of TVM, Inductor or MLIR, as the code that its tool generates. Empty for any other.
  std::optional<Term> borrowed_call(std::string_view function, const Expression& call,
                                    const std::vector<Term>& operands);
  Term divide(Operation op, const Expression& call, Term a, Term b);
  Term power(const Expression& call, Term base, Term exponent) const;
  Term shift_factor(const Expression& call, Term amount);
  Term gcd(const Expression& call, Term x, Term y);
  /// What the machine makes of the exact result of a sum or a product.
  Term as_result(Term exact, const Expression& call);
  Term wrapped(Term exact) const;
  /// Records an overflow where the machine type cannot hold the value.
  Term in_range(Term exact, const Expression& origin);
  void add_overflow(Term condition, std::string_view what, const Expression& where);
  bool is_folded(const Expression& expression) const;

  Builder& builder_;
  const SourceLine& source_;
  const Scope& scope_;
  Arithmetic arithmetic_;
  /// True where the expression being lowered is evaluated at all.
  Term reached_;
  Term is_skipped_;
  std::vector<Fault> faults_;
};

}  // namespace modcheck
