#include "oracle/prover/product_algebra.h"

#include <algorithm>
#include <set>

#include "oracle/prover/lemmas.h"
#include "oracle/prover/polynomial.h"
#include "oracle/prover/z3_numbers.h"

namespace modcheck {
namespace {

using z3::expr;

constexpr size_t kMaxDivisions = 12;
constexpr size_t kMaxWraps = 24;
constexpr size_t kMaxTerms = 64;
constexpr size_t kMaxDegree = 6;

struct TooLarge {};

Polynomial bounded(Polynomial polynomial) {
  if (polynomial.terms().size() > kMaxTerms || polynomial.degree() > kMaxDegree) throw TooLarge{};
  return polynomial;
}

/// Every fact holds of the true products, provided that no divisor is zero.
class Algebra {
 public:
  explicit Algebra(const LinearArithmetic& arithmetic)
      : context_(arithmetic.facts().ctx()),
        products_(arithmetic.products()),
        divisions_(arithmetic.divisions()),
        wraps_(arithmetic.wraps()),
        has_variable_shift_(arithmetic.has_variable_shift()),
        facts_(context_) {}

  expr derive(const Implied& implied) {
    for (const Product& product : products_) {
      if (has_variable_shift_) compare_with_powers(product);
    }
    const expr sizes = z3::mk_and(facts_);
    for (const auto& [wrapped, exact] : wraps_) {
      if (implied(z3::implies(sizes, wrapped == exact))) unwrapped_.emplace(wrapped.id(), exact);
    }
    z3::expr_vector nonzero(context_);
    for (const Division& division : divisions_) {
      nonzero.push_back(division.b != 0);
      eliminate(division, implied(division.r == 0));
    }
    for (const auto& [atom, value] : eliminated_) facts_.push_back(atoms_[atom] == linear(value));
    for (const Product& product : products_)
      facts_.push_back(product.value == linear(normal(product.value)));
    for (const Polynomial& zero : unsolved_) facts_.push_back(linear(zero) == 0);
    relate_remainders();
    scale_ranges();
    return z3::implies(z3::mk_and(nonzero), z3::mk_and(facts_));
  }

 private:
  using Product = LinearArithmetic::Product;
  using Division = LinearArithmetic::Division;

  Polynomial expand(const expr& term) {
    if (const auto known = expanded_.find(term.id()); known != expanded_.end())
      return known->second;
    return expanded_[term.id()] = bounded(expand_operation(term));
  }

  Polynomial expand_operation(const expr& term) {
    if (const auto exact = unwrapped_.find(term.id()); exact != unwrapped_.end())
      return expand(exact->second);
    if (term.is_numeral()) return Polynomial({}, BigInt(Z3_get_numeral_string(context_, term)));
    switch (term.decl().decl_kind()) {
      case Z3_OP_ADD:
      case Z3_OP_SUB:
      case Z3_OP_MUL: {
        if (term.num_args() != 2) break;
        const Polynomial x = expand(term.arg(0));
        const Polynomial y = expand(term.arg(1));
        return term.decl().decl_kind() == Z3_OP_ADD   ? x + y
               : term.decl().decl_kind() == Z3_OP_SUB ? x - y
                                                      : x * y;
      }
      default: break;
    }
    for (const Product& product : products_) {
      if (z3::eq(product.value, term)) return expand(product.x.term) * expand(product.y.term);
    }
    atoms_.push_back(term);
    return Polynomial({static_cast<int>(atoms_.size()) - 1});
  }

  /// In terms of the atoms that have not been eliminated.
  Polynomial normal(const expr& term) {
    Polynomial polynomial = expand(term);
    for (const auto& [atom, value] : eliminated_)
      polynomial = bounded(polynomial.substitute(atom, value));
    return polynomial;
  }

  /// Solves `zero == 0` for one of the atoms that `preferred` adds up, if that can be done.
  bool solve(const Polynomial& zero, const Polynomial& preferred) {
    for (const auto& [monomial, coefficient] : zero.terms()) {
      if (monomial.size() != 1 || abs(coefficient) != 1 || !preferred.terms().contains(monomial))
        continue;
      const int atom = monomial.front();
      const Polynomial value = Polynomial(monomial) - zero * Polynomial({}, coefficient);
      if (value.substitute(atom, {}).terms() != value.terms()) continue;
      for (auto& entry : eliminated_) entry.second = bounded(entry.second.substitute(atom, value));
      eliminated_[atom] = value;
      return true;
    }
    return false;
  }

  void eliminate(const Division& division, bool is_exact) {
    if (is_exact) solve(normal(division.r), normal(division.r));
    const Polynomial a = normal(division.a);
    const Polynomial r = normal(division.r);
    const Polynomial zero = a - normal(division.q) * normal(division.b) - r;
    if (!solve(zero, a) && !solve(zero, r)) unsolved_.push_back(zero);
  }

  expr variable(const Monomial& monomial) {
    if (monomial.empty()) return context_.int_val(1);
    if (monomial.size() == 1) return atoms_[monomial.front()];
    if (const auto known = monomials_.find(monomial); known != monomials_.end())
      return known->second;
    const expr value = context_.int_const(("u" + std::to_string(monomials_.size())).c_str());
    monomials_.emplace(monomial, value);
    for (const int atom : std::set(monomial.begin(), monomial.end())) {
      Monomial rest = monomial;
      rest.erase(std::ranges::find(rest, atom));
      require_product(atoms_[atom], variable(rest), value);
    }
    return value;
  }

  expr linear(const Polynomial& polynomial) {
    expr sum = context_.int_val(0);
    for (const auto& [monomial, coefficient] : polynomial.terms()) {
      sum = sum + z3_integer(context_, coefficient) * variable(monomial);
    }
    return sum;
  }

  void require_product(const expr& x, const expr& y, const expr& value) {
    facts_.push_back(product_lemma(x, y, value) && product_lemma(y, x, value));
  }

  /// x >= 2^k and y >= 0 give x*y >= 2^k * y, and the reverse. This bounds a quotient's size.
  void compare_with_powers(const Product& product) {
    for (const auto& [x, y] : {std::tie(product.x, product.y), std::tie(product.y, product.x)}) {
      if (!x.bounds || !non_negative(y.bounds)) continue;
      for (BigInt power = 4; power < x.bounds->high; power *= 2) {
        const expr limit = z3_integer(context_, power);
        facts_.push_back(z3::ite(x.term >= limit, product.value >= limit * y.term,
                                 product.value <= limit * y.term - y.term));
      }
    }
  }

  /// Takes each divisor's multiple out of a sum, and then out of what that leaves.
  void relate_multiples_in(const Polynomial& sum) {
    for (const Division& division : divisions_) {
      const Polynomial divisor = normal(division.b);
      const Polynomial times = sum / divisor;
      if (divisor.degree() == 0 || times.degree() == 0 ||
          !related_.emplace(times.terms(), divisor.terms()).second)
        continue;
      facts_.push_back(product_lemma(linear(times), division.b, linear(times * divisor)));
      relate_multiples_in(times);
    }
  }

  /// Remainders are small, so a multiple of a divisor within one, or between two, is small too.
  void relate_remainders() {
    for (const Polynomial& zero : unsolved_) relate_multiples_in(zero);
    for (const auto& entry : eliminated_) relate_multiples_in(entry.second);
    for (size_t i = 0; i < divisions_.size(); ++i) {
      const Polynomial r = normal(divisions_[i].r);
      relate_multiples_in(normal(divisions_[i].b) - r);
      for (size_t j = 0; j < i; ++j) relate_multiples_in(r - normal(divisions_[j].r));
    }
  }

  /// |r| < |b| says that |r*f| <= |b*f| - |f|. It is stated where r*f is in use.
  void scale_range(const Division& division, const Monomial& factor) {
    const Polynomial f(factor);
    const Polynomial scaled = normal(division.r) * f;
    const auto in_use = [&](const auto& term) {
      return term.first.size() < 2 || monomials_.contains(term.first);
    };
    if (scaled.degree() < 2 || !std::ranges::all_of(scaled.terms(), in_use)) return;
    const Polynomial limit = normal(division.b) * f;
    require_product(division.r, variable(factor), linear(scaled));
    require_product(division.b - division.r, variable(factor), linear(limit - scaled));
    require_product(division.b + division.r, variable(factor), linear(limit + scaled));
  }

  void scale_ranges() {
    std::vector<Monomial> factors;
    for (int atom = 0; atom < std::ssize(atoms_); ++atom) {
      if (!eliminated_.contains(atom)) factors.push_back({atom});
    }
    for (const auto& entry : monomials_) factors.push_back(entry.first);
    for (const Division& division : divisions_) {
      for (const Monomial& factor : factors) scale_range(division, factor);
    }
  }

  z3::context& context_;
  const std::vector<Product>& products_;
  const std::vector<Division>& divisions_;
  const std::vector<std::pair<expr, expr>>& wraps_;
  bool has_variable_shift_;
  z3::expr_vector facts_;
  /// The wraps that never happen where the goal holds.
  std::map<unsigned, expr> unwrapped_;
  std::vector<expr> atoms_;
  std::map<unsigned, Polynomial> expanded_;
  std::map<int, Polynomial> eliminated_;
  std::vector<Polynomial> unsolved_;
  std::map<Monomial, expr> monomials_;
  std::set<std::pair<Polynomial::Terms, Polynomial::Terms>> related_;
};

}  // namespace

z3::expr_vector algebraic_facts(const LinearArithmetic& arithmetic, const Implied& implied) {
  z3::expr_vector facts(arithmetic.facts().ctx());
  const size_t divisions = arithmetic.divisions().size();
  if (divisions == 0 || divisions > kMaxDivisions || arithmetic.wraps().size() > kMaxWraps ||
      arithmetic.products().size() < 2)
    return facts;
  try {
    facts.push_back(Algebra(arithmetic).derive(implied));
  } catch (const TooLarge&) {
    return facts;
  }
  return facts;
}

}  // namespace modcheck
