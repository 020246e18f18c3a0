#include "oracle/prover/linear_arithmetic.h"

#include <string>

#include "oracle/prover/lemmas.h"
#include "oracle/prover/z3_numbers.h"

namespace modcheck {
namespace {

/// A value with at most this many possibilities is cheaper as a case split than as a variable.
constexpr int kFewValues = 3;

bool has_few_values(const Bounds& x) { return x && x->high - x->low < kFewValues; }

bool same_pair(const Integer& x, const Integer& y, const Integer& u, const Integer& v) {
  return (z3::eq(x.term, u.term) && z3::eq(y.term, v.term)) ||
         (z3::eq(x.term, v.term) && z3::eq(y.term, u.term));
}

/// Bounds on C's remainder: it has the dividend's sign, and is smaller than either operand.
Bounds remainder_bounds(const Bounds& a, const Bounds& b) {
  Bounds result = hull(a, Interval{0, 0});
  if (!b) return result;
  const BigInt limit = b->largest_magnitude() - 1;
  if (!result) return Interval{-limit, limit};
  return Interval{std::max<BigInt>(result->low, -limit), std::min(result->high, limit)};
}

}  // namespace

Integer operator+(const Integer& x, const Integer& y) {
  return {x.term + y.term, sum_bounds(x.bounds, y.bounds)};
}

Integer operator-(const Integer& x, const Integer& y) {
  return {x.term - y.term, sum_bounds(x.bounds, product_bounds(y.bounds, Interval{-1, -1}))};
}

Integer operator*(const Integer& x, const BigInt& factor) {
  if (factor == 1) return x;
  return {z3_integer(x.term.ctx(), factor) * x.term,
          product_bounds(x.bounds, Interval{factor, factor})};
}

Integer choose(const z3::expr& condition, const Integer& x, const Integer& y) {
  return {z3::ite(condition, x.term, y.term), hull(x.bounds, y.bounds)};
}

Integer LinearArithmetic::constant(const BigInt& value) const {
  return {z3_integer(context_, value), Interval{value, value}};
}

Integer LinearArithmetic::fresh(const char* prefix, const Bounds& bounds) {
  const z3::expr term = context_.int_const((prefix + std::to_string(variables_++)).c_str());
  if (bounds) require(term >= constant(bounds->low).term && term <= constant(bounds->high).term);
  return {term, bounds};
}

Integer LinearArithmetic::multiply(const Integer& x, const Integer& y) {
  for (const auto& [few, other] : {std::tie(x, y), std::tie(y, x)}) {
    if (!few.bounds || !has_few_values(few.bounds)) continue;
    Integer result = other * few.bounds->low;
    for (BigInt k = few.bounds->low + 1; k <= few.bounds->high; ++k) {
      result = choose(few.term == constant(k).term, other * k, result);
    }
    return result;
  }
  return opaque_product(x, y, false);
}

Integer LinearArithmetic::opaque_product(const Integer& x, const Integer& y, bool of_division) {
  const Bounds bounds = product_bounds(x.bounds, y.bounds);
  for (const Product& known : products_) {
    if (same_pair(x, y, known.x, known.y)) return {known.value, bounds};
  }
  Integer product = fresh("m", bounds);
  require(product_lemma(x.term, y.term, product.term));
  require(product_lemma(y.term, x.term, product.term));
  products_.push_back({x, y, product.term, of_division});
  return product;
}

QuotientAndRemainder LinearArithmetic::split(const Integer& a, const BigInt& divisor) {
  if (divisor == 1) return {a, constant(0)};
  const z3::expr size = constant(divisor).term;
  const Key key{a.term.id(), size.id()};
  if (const auto known = splits_.find(key); known != splits_.end()) return known->second.result;

  Bounds quotients;
  if (a.bounds) {
    quotients = {floor_quotient(a.bounds->low, divisor), floor_quotient(a.bounds->high, divisor)};
  }
  const auto compute = [&]() -> QuotientAndRemainder {
    const Interval remainders{0, divisor - 1};
    if (!quotients || !has_few_values(quotients)) {
      const QuotientAndRemainder result{fresh("q", quotients), fresh("r", remainders)};
      require(a.term == size * result.q.term + result.r.term);
      return result;
    }
    const auto case_of = [&](const BigInt& k) -> QuotientAndRemainder {
      return {constant(k), k == 0 ? a : a - constant(k * divisor)};
    };
    QuotientAndRemainder result = case_of(quotients->low);
    for (BigInt k = quotients->low + 1; k <= quotients->high; ++k) {
      const z3::expr reaches = a.term >= constant(k * divisor).term;
      result = {choose(reaches, case_of(k).q, result.q),
                {z3::ite(reaches, case_of(k).r.term, result.r.term), remainders}};
    }
    return result;
  };
  return splits_.try_emplace(key, Memo<QuotientAndRemainder>{a.term, size, compute()})
      .first->second.result;
}

Integer LinearArithmetic::wrap_into(const Integer& x, const Interval& range) {
  if (within(x.bounds, range)) return x;
  const BigInt size = range.high - range.low + 1;
  if (const auto value = x.constant()) {
    return constant(*value - floor_quotient(*value - range.low, size) * size);
  }
  Integer wrapped = range.low == 0 ? split(x, size).r
                                   : split(x - constant(range.low), size).r + constant(range.low);
  const auto is_same = [&](const auto& known) { return z3::eq(known.first, wrapped.term); };
  if (std::ranges::none_of(wraps_, is_same)) wraps_.emplace_back(wrapped.term, x.term);
  return wrapped;
}

QuotientAndRemainder LinearArithmetic::divide_by_constant(const Integer& a, const BigInt& b,
                                                          bool floors) {
  if (b == 0) return {constant(0), constant(0)};
  const BigInt size = abs(b);
  auto [q, r] = split(a, size);
  // `split` rounds down. The others round the quotient by |b| up in some cases.
  if (floors ? b < 0 : !non_negative(a.bounds)) {
    const z3::expr rounds_up = floors ? r.term != 0 : r.term != 0 && a.term < 0;
    q = choose(rounds_up, q + constant(1), q);
    r = {z3::ite(rounds_up, (r - constant(size)).term, r.term),
         Interval{1 - size, floors ? BigInt(0) : BigInt(size - 1)}};
  }
  return {q * sgn(b), r};
}

QuotientAndRemainder LinearArithmetic::truncating_division(const Integer& a, const Integer& b) {
  const Key key{a.term.id(), b.term.id()};
  if (const auto known = truncations_.find(key); known != truncations_.end()) {
    return known->second.result;
  }
  // The quotient is not bounded by a type: INT_MIN / -1 must stay possible.
  Bounds quotients;
  if (a.bounds) {
    const BigInt largest = a.bounds->largest_magnitude();
    quotients =
        non_negative(b.bounds) ? hull(a.bounds, Interval{0, 0}) : Interval{-largest, largest};
  }
  const QuotientAndRemainder result{fresh("q", quotients),
                                    fresh("r", remainder_bounds(a.bounds, b.bounds))};
  const z3::expr product = opaque_product(result.q, b, true).term;
  require(
      z3::ite(b.term == 0, result.q.term == 0 && result.r.term == 0,
              a.term == product + result.r.term && remainder_range(a.term, b.term, result.r.term)));
  truncations_.try_emplace(key, Memo<QuotientAndRemainder>{a.term, b.term, result});
  return result;
}

QuotientAndRemainder LinearArithmetic::divide(const Integer& a, const Integer& b, bool floors) {
  const std::optional<BigInt> divisor = b.constant();
  QuotientAndRemainder result =
      divisor ? divide_by_constant(a, *divisor, floors) : divide_by_variable(a, b, floors);
  const auto is_same = [&](const Division& known) { return z3::eq(known.q, result.q.term); };
  if (divisor != BigInt(0) && !result.q.constant() && std::ranges::none_of(divisions_, is_same)) {
    divisions_.push_back({a.term, b.term, result.q.term, result.r.term});
  }
  return result;
}

QuotientAndRemainder LinearArithmetic::divide_by_variable(const Integer& a, const Integer& b,
                                                          bool floors) {
  const auto [q, r] = truncating_division(a, b);
  if (!floors || (non_negative(a.bounds) && non_negative(b.bounds))) return {q, r};
  const z3::expr other_side = (r.term < 0 && b.term > 0) || (r.term > 0 && b.term < 0);
  // Flooring never takes the quotient past |a|, and the remainder lies between 0 and b.
  const Bounds quotients = hull(q.bounds, product_bounds(q.bounds, Interval{-1, -1}));
  return {{z3::ite(other_side, q.term - 1, q.term), non_negative(b.bounds) ? q.bounds : quotients},
          {z3::ite(other_side, r.term + b.term, r.term), hull(b.bounds, Interval{0, 0})}};
}

Integer LinearArithmetic::power_of_two(const Integer& amount, int limit) {
  const Bounds bounds = Interval{0, two_to(limit - 1)};
  for (const Power& known : powers_) {
    if (z3::eq(known.amount.term, amount.term) && known.limit == limit)
      return {known.value, bounds};
  }
  Integer power = fresh("p", bounds);
  for (int k = 0; k < limit; ++k) {
    require(z3::implies(amount.term >= k && amount.term < limit,
                        power.term >= constant(two_to(k)).term));
    require(z3::implies(amount.term <= k, power.term <= constant(two_to(k)).term));
  }
  require(z3::implies(amount.term < 0 || amount.term >= limit, power.term == 0));
  powers_.push_back({amount, power.term, limit});
  return power;
}

/// A run of ones from bit i up to bit j keeps (x mod 2^j) - (x mod 2^i).
std::optional<Integer> LinearArithmetic::mask_with_constant(const Integer& x, const BigInt& mask) {
  constexpr unsigned kMaxEdges = 6;
  const BigInt edges = mask ^ (mask << 1);
  if (mpz_popcount(edges.get_mpz_t()) > kMaxEdges) return std::nullopt;
  Integer result = mask < 0 ? x : constant(0);
  for (int bit = 1; two_to(bit) <= edges; ++bit) {
    if ((edges & two_to(bit)) == 0) continue;
    const Integer low = split(x, two_to(bit)).r;
    result = (mask & two_to(bit)) != 0 ? result - low : result + low;
  }
  if (mask >= 0) result.bounds = Interval{0, mask};
  return result;
}

Integer LinearArithmetic::bitwise_and(const Integer& x, const Integer& y) {
  for (const auto& [mask, other] : {std::tie(x, y), std::tie(y, x)}) {
    if (const auto value = mask.constant()) {
      if (const auto masked = mask_with_constant(other, *value)) return *masked;
    }
    if (within(mask.bounds, {-1, 0})) return choose(mask.term == 0, constant(0), other);
    if (within(mask.bounds, {0, 1})) return choose(mask.term == 0, constant(0), split(other, 2).r);
  }
  Bounds bounds;
  if (x.bounds && y.bounds) {
    const BigInt low = non_negative(x.bounds) || non_negative(y.bounds)
                           ? BigInt(0)
                           : BigInt(x.bounds->low + y.bounds->low);
    bounds = Interval{low, std::max(x.bounds->high, y.bounds->high)};
  }
  for (const Conjunction& known : conjunctions_) {
    if (same_pair(x, y, known.x, known.y)) return {known.value, bounds};
  }
  Integer result = fresh("z", bounds);
  require(and_lemma(x.term, y.term, result.term));
  conjunctions_.push_back({x, y, result.term});
  return result;
}

}  // namespace modcheck
