#include "oracle/prover/lemmas.h"

#include "oracle/prover/z3_numbers.h"

namespace modcheck {
namespace {

using z3::expr;
using z3::implies;

expr power(const expr& like, int exponent) { return z3_integer(like.ctx(), two_to(exponent)); }

expr is_power_of_two(const expr& x, int width) {
  z3::expr_vector cases(x.ctx());
  for (int k = 0; k < width; ++k) cases.push_back(x == power(x, k));
  return z3::mk_or(cases);
}

}  // namespace

expr product_lemma(const expr& d, const expr& y, const expr& e) {
  return implies(d == 0 || y == 0, e == 0) && implies(d == 1, e == y) &&
         implies(d == -1, e == -y) && implies(d >= 2 && y > 0, e >= 2 * y) &&
         implies(d >= 2 && y < 0, e <= 2 * y) && implies(d <= -2 && y > 0, e <= -2 * y) &&
         implies(d <= -2 && y < 0, e >= -2 * y);
}

expr and_lemma(const expr& x, const expr& y, const expr& z) {
  const auto one_way = [&](const expr& u, const expr& v) {
    return implies(u >= 0, z >= 0 && z <= u) && implies(u < 0, z <= v && z >= u + v + 1) &&
           implies(u == -1, z == v);
  };
  return one_way(x, y) && one_way(y, x) && implies(x == y, z == x) && implies(x + y == -1, z == 0);
}

expr lowest_bit_lemma(const expr& x, const expr& y, const expr& z, int width) {
  const expr single = is_power_of_two(x, width);
  return implies(x > 0 && x < power(x, width),
                 implies(y == x - 1, (z == 0) == single) && implies(y == -x, (z == x) == single));
}

expr low_mask_lemma(const expr& y, const expr& z, const expr& b, const expr& r, int width) {
  return implies(y == b - 1 && is_power_of_two(b, width), z == z3::ite(r < 0, r + b, r));
}

expr pop_count_lemma(const expr& x, const expr& count, int width) {
  return (count == 0) == (x == 0) && (count == 1) == is_power_of_two(x, width) &&
         (count == width) == (x == power(x, width) - 1);
}

expr trailing_zeros_lemma(const expr& x, const expr& count, int width) {
  z3::expr_vector facts(x.ctx());
  facts.push_back((count == width) == (x == 0));
  for (int k = 0; k < width; ++k) {
    facts.push_back(implies(x == power(x, k), count == k));
    facts.push_back(implies(count == k, x >= power(x, k)));
  }
  return z3::mk_and(facts);
}

expr leading_zeros_lemma(const expr& x, const expr& count, int width) {
  z3::expr_vector facts(x.ctx());
  for (int k = 0; k < width; ++k) facts.push_back((x >= power(x, k)) == (count <= width - 1 - k));
  return z3::mk_and(facts);
}

expr remainder_range(const expr& a, const expr& b, const expr& r) {
  return implies(a >= 0, r >= 0) && implies(a <= 0, r <= 0) && implies(b > 0, r < b && r > -b) &&
         implies(b<0, r> b && r < -b);
}

}  // namespace modcheck
