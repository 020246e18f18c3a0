#include "fuzz/inputs/operands.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <numbers>
#include <set>

#include "oracle/formula/lane.h"
#include "oracle/obligations.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

constexpr size_t kMaxDictionary = 96;

int cost(Type type, Bits bits) {
  const Bits size = magnitude(type, bits);
  if (!is_float(type)) return static_cast<int>(std::bit_width(size));
  // A finite witness says more about everyday inputs.
  if (size >= infinity(type)) return size == infinity(type) ? 200 : 210;
  const double value = to_double(type, size);
  if (value == 0) return 5;
  std::array<char, 32> text{};
  char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  const auto mantissa = static_cast<int>(std::find(text.begin(), end, 'e') - text.begin());
  const int exponent = std::ilogb(value);
  const auto distance = static_cast<unsigned>(exponent < 0 ? -2 * exponent : exponent);
  return 3 * std::max(mantissa - 1, 1) + static_cast<int>(std::bit_width(distance)) +
         (size < smallest_normal(type) ? 40 : 0);
}

/// The value, its two neighbours, and the negations of the three.
void add_around(std::set<Bits>& values, Type type, Bits centre) {
  for (const Bits near : {centre - 1, centre, centre + 1}) {
    values.insert({near & all_ones(type), negated(type, near & all_ones(type))});
  }
}

void add_float_boundaries(std::set<Bits>& values, Type type) {
  const int p = precision(type);
  for (const Bits bits : {Bits{1}, smallest_normal(type), infinity(type) - 1})
    add_around(values, type, bits);
  values.insert(quiet_nan(type));
  for (const int exponent : {-p, -1, 0, 1, p - 2, p - 1, p, p + 1, 31, 32, 63, 64,
                             max_exponent(type) / 2, -max_exponent(type) / 2, max_exponent(type)}) {
    if (std::abs(exponent) <= max_exponent(type))
      add_around(values, type, from_double(type, std::ldexp(1.0, exponent)));
  }
  for (const double value : {0.1,   0.2,   0.25,  0.3,    0.7,    0.75,    1.5,
                             2.5,   3.0,   4.0,   5.0,    6.0,    7.0,     9.0,
                             10.0,  13.0,  100.0, 255.0,  360.0,  1e3,     1e4,
                             1e5,   1e7,   1e8,   1e10,   1e16,   1e20,    1e30,
                             1e38,  1e100, 1e300, 1e-3,   1e-5,   1e-8,    1e-10,
                             1e-20, 1e-30, 1e-40, 1e-300, 1e-310, 1.0 / 3, std::numbers::pi}) {
    values.insert({from_double(type, value), from_double(type, -value)});
  }
}

std::vector<Bits> simplest_first(const std::set<Bits>& values, Type type) {
  std::vector<Bits> sorted(values.begin(), values.end());
  std::ranges::sort(sorted, {}, [&](Bits bits) { return complexity(type, {bits, 0}); });
  return sorted;
}

/// A constant's meanings as an operand: a float's bits where the width says so, and a number.
void add_constants(std::set<Bits>& values, Type type, const Formula& formula) {
  for (const Node& node : formula.nodes) {
    if (node.op != Op::Constant || node.width == 1 || values.size() >= kMaxDictionary) continue;
    const BigInt& constant = formula.constants[node.index];
    if (mpz_sizeinbase(constant.get_mpz_t(), 2) <= 4) continue;
    const Bits bits = wrap(constant, 64).get_ui();
    if (!is_float(type)) {
      add_around(values, type, wrap(as_signed(constant, node.width), 64).get_ui());
    } else if (node.width == width(type)) {
      add_around(values, type, bits);
    } else if (node.width == 32 || node.width == 64) {
      add_around(values, type,
                 from_double(type, to_double(node.width == 32 ? Type::F32 : Type::F64, bits)));
    }
  }
}

}  // namespace

Complexity complexity(Type type, Pair pair) {
  return {cost(type, pair.a) + cost(type, pair.b), magnitude(type, pair.b), magnitude(type, pair.a),
          2 * int{is_negative(type, pair.b)} + int{is_negative(type, pair.a)}};
}

std::vector<Bits> boundary_values(Type type) {
  std::set<Bits> values;
  if (is_float(type)) {
    add_float_boundaries(values, type);
  } else {
    for (const Bits small : {1, 4, 7, 10, 13, 100, 1000}) add_around(values, type, small);
    // At 64 bits, the powers that are no width's limit and no float's are left to the generator.
    for (int k = 4; k < width(type); ++k) {
      if (k <= 33 || (k >= 52 && k <= 54) || k >= 61) add_around(values, type, Bits{1} << k);
    }
    for (const Bits part : {3, 6}) add_around(values, type, all_ones(type) / part);
  }
  return simplest_first(values, type);
}

std::vector<Bits> dictionary(const Plan& plan) {
  const Type type = plan.contract.type;
  std::set<Bits> values;
  for (const Pair seed : plan.seeds) {
    add_around(values, type, seed.a);
    add_around(values, type, seed.b);
  }
  Builder builder;
  const Obligations owed(builder, plan.contract);
  std::vector<Term> conditions{owed.assumed(), owed.b()};
  for (const KnownFinding& known : plan.contract.known) conditions.push_back(owed.covers(known));
  add_constants(values, type, builder.extract(conditions));
  if (plan.target.formula) add_constants(values, type, *plan.target.formula);
  return simplest_first(values, type);
}

}  // namespace modcheck
