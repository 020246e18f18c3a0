#include "fuzz/engines/shrinker.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "fuzz/inputs/operands.h"
#include "oracle/reference.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

constexpr int kMaxRounds = 200;
/// Only a slow or hanging target gets near this.
constexpr double kMaxSeconds = 1;

/// Values that are one step simpler than `value`, of either sign.
std::vector<Bits> steps_from(Type type, Bits value) {
  const Bits size = magnitude(type, value);
  std::vector<Bits> sizes{size};
  if (is_float(type)) {
    const double x = to_double(type, size);
    for (int digits = 0; digits < 16; ++digits) {
      sizes.push_back(
          from_double(type, std::strtod(fmt::format("{:.{}e}", x, digits).c_str(), nullptr)));
    }
    for (int k = 1; k < precision(type); ++k) sizes.push_back(size >> k << k);
    for (int k = 1; k < max_exponent(type); k *= 2) {
      for (const double scaled :
           {std::ldexp(x, k), std::ldexp(x, -k), x * std::pow(10, k), x / std::pow(10, k)}) {
        sizes.push_back(from_double(type, scaled));
      }
    }
  } else {
    for (int k = 0; k < width(type) && size >> k != 0; ++k) {
      const Bits bit = Bits{1} << k;
      sizes.insert(sizes.end(), {size >> k, size - bit, size & (bit - 1), size >> k << k});
    }
  }
  std::vector<Bits> values;
  for (const Bits candidate : sizes)
    values.insert(values.end(), {candidate, negated(type, candidate)});
  return values;
}

/// Steps that keep the quotient or the remainder, since many faults depend on one of them.
void add_joint_steps(Type type, Pair pair, std::vector<Pair>& pairs) {
  if (is_float(type)) {
    const double a = to_double(type, pair.a);
    const double b = to_double(type, pair.b);
    for (const double scale :
         {b, std::exp2(std::logb(b)), std::exp2(std::logb(a)), 2.0, 0.5, 10.0, 0.1}) {
      pairs.push_back({from_double(type, a / scale), from_double(type, b / scale)});
    }
    return;
  }
  const Bits a = magnitude(type, pair.a);
  const Bits b = std::max<Bits>(magnitude(type, pair.b), 1);
  const auto add = [&](Bits x, Bits y) {
    pairs.push_back({is_negative(type, pair.a) ? negated(type, x) : x & all_ones(type),
                     is_negative(type, pair.b) ? negated(type, y) : y & all_ones(type)});
  };
  add(a / std::gcd(a, b), b / std::gcd(a, b));
  for (int k = 0; k < width(type); ++k) {
    add(a >> k, b >> k);
    add((a / b >> k) * b + a % b, b);
    add(a - (a / b >> k) * b, b);
    add(a / b * (b >> k) + std::min(a % b, (b >> k) - 1), b >> k);
  }
}

std::optional<Failure> first_with_cause(std::span<const Failure> failures, const Cause& cause) {
  const auto found = std::ranges::find(failures, cause, &Failure::cause);
  return found == failures.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

std::vector<Pair> simpler_pairs(const Contract& contract, Pair pair,
                                const std::vector<Bits>& boundaries) {
  const Type type = contract.type;
  std::vector<Pair> pairs;
  for (const auto& values : {steps_from(type, pair.a), boundaries}) {
    for (const Bits a : values) pairs.push_back({a, pair.b});
  }
  for (const auto& values : {steps_from(type, pair.b), boundaries}) {
    for (const Bits b : values) pairs.push_back({pair.a, b});
  }
  add_joint_steps(type, pair, pairs);
  const std::span<const Bits> simplest(boundaries.data(), std::min<size_t>(boundaries.size(), 20));
  for (const Bits a : simplest) {
    for (const Bits b : simplest) pairs.push_back({a, b});
  }

  std::map<Complexity, Pair> sorted;
  const Complexity limit = complexity(type, pair);
  for (const Pair candidate : pairs) {
    const Complexity own = complexity(type, candidate);
    if (own < limit && candidate.b == contract.divisor.value_or(candidate.b))
      sorted.emplace(own, candidate);
  }
  pairs.clear();
  for (const auto& entry : sorted) pairs.push_back(entry.second);
  return pairs;
}

std::optional<Failure> shrink(Examiner& examiner, const Failure& failure) {
  const Contract& contract = examiner.plan().contract;
  const std::vector<Bits> boundaries = boundary_values(contract.type);
  examiner.limits = {after(kMaxSeconds), RunLimits::kShortPatience};
  Pair best = failure.pair;
  for (int round = 0; round < kMaxRounds && !passed(examiner.limits.deadline); ++round) {
    const auto simpler = first_with_cause(
        examiner.examine(simpler_pairs(contract, best, boundaries)), failure.cause);
    if (!simpler) break;
    best = simpler->pair;
  }
  // A hang has had its full patience once already.
  if (best == failure.pair && failure.cause.kind == Kind::Hang) return failure;
  for (const Pair pair : {best, failure.pair}) {
    examiner.limits = {};
    if (auto confirmed = first_with_cause(examiner.examine(std::array{pair}), failure.cause))
      return confirmed;
  }
  return std::nullopt;
}

}  // namespace modcheck
