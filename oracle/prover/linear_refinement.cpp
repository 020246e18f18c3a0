// The facts that LinearArithmetic adds after the operations: those that relate products to each
// other, and those that answer a spurious model.

#include "oracle/prover/lemmas.h"
#include "oracle/prover/linear_arithmetic.h"
#include "oracle/prover/z3_numbers.h"

namespace modcheck {
namespace {

using z3::expr;
using z3::implies;

// The lemmas for pairs and triples grow with the square and the cube of the number of products.
constexpr size_t kMaxForPairs = 24;
constexpr size_t kMaxForTriples = 6;

constexpr int kWidestMask = 128;

}  // namespace

/// If m = p*f and m' = p'*f, then m ± m' = (p ± p')*f.
void LinearArithmetic::relate_pair(const Product& first, const Product& second) {
  const auto readings = [](const Product& product) {
    std::vector<std::pair<expr, expr>> result{{product.x.term, product.y.term}};
    if (!product.of_division) result.emplace_back(product.y.term, product.x.term);
    return result;
  };
  const expr& m = first.value;
  const expr& n = second.value;
  for (const auto& [p, f] : readings(first)) {
    for (const auto& [q, g] : readings(second)) {
      const expr same = product_lemma(p + q, f, m + n) && product_lemma(p - q, f, m - n);
      if (z3::eq(f, g)) {
        require(same);
      } else {
        require(implies(f == g, same));
        require(implies(f == -g, product_lemma(p + q, f, m - n) && product_lemma(p - q, f, m + n)));
      }
    }
  }
}

/// The same for three products by one divisor, as `floordiv(x*c + y, c)` needs.
void LinearArithmetic::relate_triple(const Product& division, const Product& second,
                                     const Product& third) {
  const expr& f = division.y.term;
  const auto cofactor = [&](const Product& product) -> std::optional<expr> {
    if (z3::eq(product.y.term, f)) return product.x.term;
    if (z3::eq(product.x.term, f)) return product.y.term;
    return std::nullopt;
  };
  const std::optional<expr> p = cofactor(second);
  const std::optional<expr> q = cofactor(third);
  if (!p || !q) return;
  for (const int s : {1, -1}) {
    for (const int t : {1, -1}) {
      require(product_lemma(division.x.term + s * *p + t * *q, f,
                            division.value + s * second.value + t * third.value));
    }
  }
}

void LinearArithmetic::relate_products() {
  std::partition(products_.begin(), products_.end(), std::mem_fn(&Product::of_division));
  const size_t count = std::min(products_.size(), kMaxForPairs);
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = i + 1; j < count; ++j) {
      relate_pair(products_[i], products_[j]);
      if (count > kMaxForTriples || !products_[i].of_division) continue;
      for (size_t k = j + 1; k < count; ++k)
        relate_triple(products_[i], products_[j], products_[k]);
    }
  }
}

bool LinearArithmetic::refine(const z3::model& model) {
  const bool products = refine_products(model);
  return refine_conjunctions(model) || products;
}

bool LinearArithmetic::refine_products(const z3::model& model) {
  bool refined = false;
  for (const auto& [x, y, m, of_division] : products_) {
    const BigInt x0 = value_in(model, x.term);
    const BigInt y0 = value_in(model, y.term);
    if (x0 * y0 == value_in(model, m)) continue;
    // The tangent plane at the model: (x - x0) * (y - y0) is linear in x, y and m.
    const expr dx = x.term - constant(x0).term;
    const expr dy = y.term - constant(y0).term;
    const expr rest = m - (y * x0).term - (x * y0).term + constant(x0 * y0).term;
    require(product_lemma(dx, dy, rest) && product_lemma(dy, dx, rest));
    refined = true;
  }
  if (!refined) return false;
  for (Power& power : powers_) {
    if (std::exchange(power.refined, true)) continue;
    for (const Product& product : products_) {
      for (const auto& [factor, other] :
           {std::tie(product.x, product.y), std::tie(product.y, product.x)}) {
        if (!z3::eq(factor.term, power.value)) continue;
        for (int k = 0; k < power.limit; ++k) {
          require(implies(power.amount.term == k, product.value == (other * two_to(k)).term));
        }
      }
    }
  }
  return true;
}

bool LinearArithmetic::refine_conjunctions(const z3::model& model) {
  bool refined = false;
  for (Conjunction& conjunction : conjunctions_) {
    auto& [x, y, z, refinements] = conjunction;
    const BigInt x0 = value_in(model, x.term);
    const BigInt y0 = value_in(model, y.term);
    if ((x0 & y0) == value_in(model, z)) continue;
    refined = true;
    require(implies(x.term == constant(x0).term && y.term == constant(y0).term,
                    z == constant(x0 & y0).term));
    if (++refinements > 2) continue;
    const Bounds both = hull(x.bounds, y.bounds);
    const int width =
        both ? static_cast<int>(mpz_sizeinbase(both->largest_magnitude().get_mpz_t(), 2)) : 64;
    if (width > kWidestMask) continue;
    for (const auto& [value, mask] : {std::tie(x, y), std::tie(y, x)}) {
      // The case for each width is costly, and so waits until these have not been enough.
      if (refinements == 1) {
        require(lowest_bit_lemma(value.term, mask.term, z, width));
        for (const Division& division : divisions_) {
          require(implies(value.term == division.a,
                          low_mask_lemma(mask.term, z, division.b, division.r, width)));
        }
        continue;
      }
      // Under a mask of 2^k - 1, the rest of the value is a multiple of 2^k.
      const expr multiple = fresh("k", std::nullopt).term;
      for (int k = 1; k <= width; ++k) {
        require(implies(mask.term == constant(two_to(k) - 1).term,
                        value.term == constant(two_to(k)).term * multiple + z));
      }
    }
  }
  return refined;
}

z3::expr LinearArithmetic::pin_products(const z3::model& model, bool pin_first) const {
  z3::expr_vector pins(context_);
  for (const Product& product : products_) {
    const Integer& held = pin_first ? product.x : product.y;
    const BigInt value = value_in(model, held.term);
    pins.push_back(held.term == constant(value).term &&
                   product.value == ((pin_first ? product.y : product.x) * value).term);
  }
  return z3::mk_and(pins);
}

bool LinearArithmetic::multiply_exactly() {
  for (const Product& product : products_)
    require(product.value == product.x.term * product.y.term);
  return !products_.empty();
}

}  // namespace modcheck
