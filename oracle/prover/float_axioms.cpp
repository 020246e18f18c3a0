#include "oracle/prover/float_axioms.h"

#include "oracle/formula/division.h"
#include "oracle/formula/float_terms.h"

namespace modcheck {
namespace {

Term implies(Term premise, Term conclusion) { return ~premise | conclusion; }
Term iff(Term x, Term y) { return ~(x ^ y); }

/// Names for the parts of one use. Magnitudes compare as unsigned bit patterns.
struct Parts {
  explicit Parts(const FloatUse& use)
      : f(use.type), x(use.operands.front()), y(use.operands.back()), r(use.result) {}

  Term smaller(Term u, Term v) const { return ult(f.abs(u), f.abs(v)); }
  Term same_size(Term u, Term v) const { return eq(f.abs(u), f.abs(v)); }
  Term is_one(Term u) const { return same_size(u, f.constant(u.builder(), 1)); }

  /// The result is NaN exactly for a NaN operand or an invalid case; otherwise `rules` hold.
  Term unless_nan(Term invalid, Term rules) const {
    return iff(f.is_nan(r), f.is_nan(x) | f.is_nan(y) | invalid) & (f.is_nan(r) | rules);
  }

  Floats f;
  Term x;
  Term y;
  Term r;
};

Term same_sign(Term u, Term v) { return iff(negative(u), negative(v)); }

Term remainder_axioms(const Parts& p, bool truncates) {
  const auto& [f, x, y, r] = p;
  Term rules = p.smaller(r, y) & ~p.smaller(x, r) & implies(p.same_size(x, y), f.is_zero(r));
  if (truncates) rules = rules & same_sign(r, x) & implies(p.smaller(x, y), eq(r, x));
  return p.unless_nan(f.is_infinite(x) | f.is_zero(y), rules);
}

Term add_axioms(const Parts& p) {
  const auto& [f, x, y, r] = p;
  const Term cancels = p.same_size(x, y) & ~same_sign(x, y);
  const auto where_first_leads = [&](Term u, Term v) {
    return implies(~p.smaller(u, v) & ~cancels,
                   same_sign(p.r, u) & iff(p.f.is_zero(p.r), p.f.is_zero(u)) &
                       implies(p.f.is_zero(v) | p.f.is_infinite(u), eq(p.r, u)) &
                       select(same_sign(u, v), ~p.smaller(p.r, u), ~p.smaller(u, p.r)));
  };
  return p.unless_nan(f.is_infinite(x) & cancels, implies(cancels, eq(r, 0)) &
                                                      where_first_leads(x, y) &
                                                      where_first_leads(y, x));
}

Term multiply_axioms(const Parts& p) {
  const auto& [f, x, y, r] = p;
  const Term has_zero = f.is_zero(x) | f.is_zero(y);
  const Term has_infinity = f.is_infinite(x) | f.is_infinite(y);
  return p.unless_nan(has_zero & has_infinity, same_sign(r, x ^ y) &
                                                   implies(has_zero, f.is_zero(r)) &
                                                   implies(has_infinity, f.is_infinite(r)) &
                                                   implies(p.is_one(x), p.same_size(r, y)) &
                                                   implies(p.is_one(y), p.same_size(r, x)));
}

Term divide_axioms(const Parts& p) {
  const auto& [f, x, y, r] = p;
  const Term vanishes = f.is_zero(x) | f.is_infinite(y);
  const Term explodes = f.is_infinite(x) | f.is_zero(y);
  return p.unless_nan(vanishes & explodes, same_sign(r, x ^ y) & implies(vanishes, f.is_zero(r)) &
                                               implies(explodes, f.is_infinite(r)) &
                                               implies(p.is_one(y), p.same_size(r, x)) &
                                               implies(p.same_size(x, y), p.is_one(r)));
}

Term rounding_axioms(const Parts& p) {
  const auto& [f, x, y, r] = p;
  return p.unless_nan(x.builder().boolean(false), same_sign(r, x) &
                                                      iff(f.is_infinite(r), f.is_infinite(x)) &
                                                      implies(f.is_zero(x), f.is_zero(r)));
}

/// Two uses at one type. `settle` rounds the second result where the first was computed narrower.
template <class Settle>
Term congruence_at(const FloatUse& first, const FloatUse& second, Settle settle) {
  const Parts p(first);
  const Parts q(second);
  const Term other = settle(q.r);
  const Term same_size = same_value(first.type, p.f.abs(p.r), p.f.abs(other));
  const Term sizes_match = p.same_size(p.x, q.x) & p.same_size(p.y, q.y);
  const Term sizes_match_swapped = p.same_size(p.x, q.y) & p.same_size(p.y, q.x);
  switch (first.op) {
    case Op::FMod:
    case Op::FDiv: return implies(sizes_match, same_size);
    case Op::FMul: return implies(sizes_match | sizes_match_swapped, same_size);
    // Negating both operands keeps only the magnitude, since x + -x is +0 either way.
    case Op::FAdd:
      return implies((sizes_match | sizes_match_swapped) & same_sign(p.x ^ p.y, q.x ^ q.y),
                     same_size);
    default: {
      Term equal = p.x.builder().boolean(true);
      for (size_t i = 0; i < first.operands.size(); ++i) {
        equal = equal & eq(first.operands[i], second.operands[i]);
      }
      return implies(equal, same_value(first.type, p.r, other));
    }
  }
}

}  // namespace

Term float_axioms(const FloatUse& use) {
  const Parts parts(use);
  switch (use.op) {
    case Op::FMod:
    case Op::FRemainder: return remainder_axioms(parts, use.op == Op::FMod);
    case Op::FAdd: return add_axioms(parts);
    case Op::FMul: return multiply_axioms(parts);
    case Op::FDiv: return divide_axioms(parts);
    case Op::FMulAdd: return use.result.builder().boolean(true);
    default: return rounding_axioms(parts);
  }
}

Term float_congruence(const FloatUse& first, const FloatUse& second) {
  const auto unchanged = [](Term x) { return x; };
  const Term unrelated = first.result.builder().boolean(true);
  if (first.op != second.op) return unrelated;
  if (first.type == second.type) return congruence_at(first, second, unchanged);
  if (width(first.type) > width(second.type)) return float_congruence(second, first);
  if (width(first.type) == width(second.type)) return unrelated;

  const Floats narrow(first.type);
  FloatUse widened{first.op, second.type, {}, narrow.convert(first.result, second.type)};
  for (const Term operand : first.operands) {
    widened.operands.push_back(narrow.convert(operand, second.type));
  }
  // fmod is exact at any width. A sum that is rounded twice is right if the first format has more
  // than twice the bits of the second, as each wider one here does.
  if (first.op == Op::FMod) return congruence_at(widened, second, unchanged);
  if (first.op != Op::FAdd) return unrelated;
  return congruence_at(widened, second, [&](Term sum) {
    return narrow.convert(Floats(second.type).convert(sum, first.type), second.type);
  });
}

}  // namespace modcheck
